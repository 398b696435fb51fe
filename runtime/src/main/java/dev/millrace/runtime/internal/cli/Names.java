package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Spelling;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Tells a misspelt {@code --name} from a wrong {@code --checkpoint-dir}. Each method takes the store of the name. */
final class Names {
    private static final int MOST_SHOWN = 20;

    private Names() {}

    /** The other chains in the checkpoint directory. Only a hint, so it is absent if that cannot be listed. */
    static Optional<List<String>> others(String name, Store store) {
        Store directory = store.parent();
        try {
            return Optional.of(directory.children().stream()
                    .filter(child -> !child.equals(name) && isChain(directory.child(child)))
                    .toList());
        } catch (IOException | Refusal | Retryable unreadable) {
            return Optional.empty();
        }
    }

    /** What the checkpoint directory holds in place of the name, in a sentence or two. */
    static String hint(String name, Store store) {
        String directory = store.parent().location();
        return others(name, store)
                .map(others -> others.isEmpty()
                        ? "The checkpoint directory %s is missing, or holds no chain.".formatted(directory)
                        : "The checkpoint directory %s holds: %s%s.%s"
                                .formatted(
                                        directory,
                                        String.join(", ", others.subList(0, Math.min(others.size(), MOST_SHOWN))),
                                        others.size() > MOST_SHOWN ? " and more" : "",
                                        Spelling.suggest(name, others)))
                .orElse("The checkpoint directory %s cannot be listed.".formatted(directory));
    }

    /** For a listing that has found nothing, which must not pass for that of a chain. */
    static void requireKnown(String name, Store store) {
        if (new Marks(store).committedChain().isEmpty()) {
            throw new Refusal("There are no checkpoints of '%s'. %s".formatted(name, hint(name, store)));
        }
    }

    private static boolean isChain(Store store) {
        try {
            return new Marks(store).committedChain().isPresent()
                    && Description.read(store).isEmpty();
        } catch (Refusal | Retryable unreadable) {
            // It may be another user's, or lost+found.
            return false;
        }
    }
}
