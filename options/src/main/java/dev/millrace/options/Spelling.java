package dev.millrace.options;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the known words that a mistyped one may stand for. It never repeats the mistyped one. */
public final class Spelling {
    private static final int MOST_SUGGESTIONS = 3;
    private static final int LONGEST_WORD = 40;

    private Spelling() {}

    /** A question with a space before it, or nothing if no known word is close. */
    public static String suggest(String typed, Collection<String> known) {
        List<String> close = closeTo(typed, known);
        return close.isEmpty() || close.size() > MOST_SUGGESTIONS
                ? ""
                : " Did you mean %s?".formatted(String.join(" or ", close));
    }

    /** The nearest by a slip or two, or else those of which it is a part. */
    private static List<String> closeTo(String typed, Collection<String> known) {
        String word = letters(typed);
        if (word.length() < 2 || word.length() > LONGEST_WORD) {
            return List.of();
        }
        int slips = word.length() < 8 ? 1 : 2;
        return known.stream()
                .filter(one -> distance(word, letters(one)) <= slips)
                .min(Comparator.comparingInt(one -> distance(word, letters(one))))
                .map(List::of)
                .orElseGet(() -> known.stream()
                        .filter(one -> word.length() > 3 && letters(one).contains(word))
                        .toList());
    }

    private static String letters(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[\\p{Pd}_.]", "");
    }

    /** Counts letters that are added, dropped, changed or swapped with the next. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][];
        edits[0] = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            edits[i] = new int[b.length() + 1];
            edits[i][0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int changed = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
