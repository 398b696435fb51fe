package dev.millrace.state.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.UUID;

/** The two small files beside the checkpoints. */
public final class Marks {
    private static final String OWNER = "owner";
    private static final String COMMITTED = "committed";
    private static final int LIMIT_BYTES = 64;

    private final Store store;

    public Marks(Store store) {
        this.store = store;
    }

    /** Decides only which process may retry. Safety comes from fencing. */
    public void claim(UUID process) {
        write(OWNER, process);
    }

    public boolean isOwner(UUID process) {
        return read(OWNER).equals(Optional.of(process.toString()));
    }

    public boolean hasOwner() {
        return read(OWNER).isPresent();
    }

    /** Records that the chain has a commit, so that an empty commit log can no longer pass for a first run. */
    public void markCommitted(UUID chain) {
        write(COMMITTED, chain);
    }

    public Optional<UUID> committedChain() {
        try {
            return read(COMMITTED).map(Marks::parse);
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    "The file '%s' in %s is damaged. Restore it from a backup.".formatted(COMMITTED, store.location()),
                    e);
        }
    }

    /** {@link UUID#fromString} takes a text that was cut short for another chain's UUID. */
    private static UUID parse(String text) {
        UUID chain = UUID.fromString(text);
        if (!chain.toString().equals(text)) {
            throw new IllegalArgumentException("Not a UUID as it is written");
        }
        return chain;
    }

    private void write(String name, UUID value) {
        try {
            store.replace(name, value.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw StoreErrors.translate("write", name, store, e);
        }
    }

    private Optional<String> read(String name) {
        try (InputStream in = store.open(name)) {
            return Optional.of(new String(in.readNBytes(LIMIT_BYTES), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw StoreErrors.translate("read", name, store, e);
        }
    }
}
