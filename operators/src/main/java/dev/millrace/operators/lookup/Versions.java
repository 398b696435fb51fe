package dev.millrace.operators.lookup;

import dev.millrace.api.internal.Components;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works on one key's versions, which are in the order of their moments. No result depends on the order of arrival. */
final class Versions {
    private Versions() {}

    /**
     * Puts the version in its place.
     *
     * @param logged whether to keep the order of the version's partition even where its times go back. MySQL dates a change
     *     by the start of its statement, so one that waited for a lock would otherwise lose to the row that it replaced.
     */
    static void add(List<Version> versions, Version version, boolean logged) {
        int index = versions.size();
        while (index > 0 && Moment.ORDER.compare(versions.get(index - 1).from(), version.from()) > 0) {
            Moment later = versions.get(index - 1).from();
            if (logged && later.wasWrittenBefore(version.from())) {
                add(versions, version.delayedTo(later.millis()), true);
                return;
            }
            index--;
        }
        versions.add(index, version);
        // A step that shuffles by something other than the key can deliver a partition's changes out of order.
        for (int earlier = index - 1; logged && earlier >= 0; earlier--) {
            Moment other = versions.get(earlier).from();
            if (other.wasWrittenBefore(version.from())) {
                break;
            } else if (version.from().wasWrittenBefore(other)) {
                add(versions, versions.remove(earlier).delayedTo(version.from().millis()), false);
            }
        }
    }

    static @Nullable Object rowAt(List<Version> versions, long millis, Truncations truncations) {
        int index = lastAt(versions, millis);
        return index < 0 ? null : resolve(versions, index, millis, truncations).row();
    }

    /** Folds the versions up to the horizon into one, which may be a removal. Lookups from then on see no difference. */
    static void fold(List<Version> versions, long horizon, Truncations truncations) {
        int index = lastAt(versions, horizon);
        if (index >= 0) {
            versions.set(index, resolve(versions, index, horizon, truncations));
            versions.subList(0, index).clear();
        }
    }

    /** As {@link #fold}, and forgets a removal, once no older change can arrive and undo it. */
    static void prune(List<Version> versions, long horizon, Truncations truncations) {
        fold(versions, horizon, truncations);
        if (versions.get(0).row() == null && versions.get(0).from().millis() <= horizon) {
            versions.remove(0);
        }
    }

    private static Version resolve(List<Version> versions, int index, long millis, Truncations truncations) {
        Version version = versions.get(index);
        Object row = version.row();
        if (row == null || truncations.ended(version, millis)) {
            return new Version(version.from(), null, List.of());
        }
        if (version.unknown().isEmpty()) {
            return version;
        }
        List<String> missing = new ArrayList<>(version.unknown());
        for (int i = index - 1; i >= 0 && !missing.isEmpty(); i--) {
            Version older = versions.get(i);
            if (older.row() == null || truncations.ended(older, millis)) {
                break;
            }
            if (!older.unknown().containsAll(missing)) {
                row = Components.copy(missing, older.row(), row);
                missing.retainAll(older.unknown());
            }
        }
        return new Version(version.from(), row, List.copyOf(missing));
    }

    /** The index of the last version that has taken effect by this time, or -1. */
    private static int lastAt(List<Version> versions, long millis) {
        int low = 0;
        int high = versions.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (versions.get(middle).from().millis() <= millis) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }
}
