package dev.millrace.runtime.internal.replay;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.state.store.Store;
import dev.millrace.state.store.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Finds a chain's replays in the checkpoint directory. Each method takes the live chain's name and store. */
public final class Replays {
    private Replays() {}

    /** @param damaged hears of each description that cannot be read */
    public static List<Description> of(String name, Store store, Consumer<String> damaged) {
        Store directory = store.parent();
        List<String> children;
        try {
            children = directory.children();
        } catch (IOException e) {
            throw StoreErrors.translate("list", ".", directory, e);
        }
        List<Description> found = new ArrayList<>();
        for (String child : children) {
            try {
                if (child.startsWith(name + ".")) {
                    Description.read(directory.child(child))
                            .filter(one -> one.name().equals(name))
                            .ifPresent(found::add);
                }
            } catch (Refusal e) {
                damaged.accept(String.valueOf(e.getMessage()));
            }
        }
        return found;
    }

    /** Only a hint, so a directory that cannot be listed has none. */
    public static List<String> names(String name, Store store) {
        try {
            return of(name, store, damage -> {}).stream().map(Description::as).toList();
        } catch (Refusal | Retryable unreadable) {
            return List.of();
        }
    }
}
