package dev.millrace.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A Markdown table whose first column names a run. A run that does not count shows why, and no figures. */
final class Table implements Results {
    private final List<String> headings;
    private final StringBuilder text = new StringBuilder();
    private boolean passed = true;

    interface Rows {
        void add() throws IOException, InterruptedException;
    }

    interface Check {
        boolean passes() throws IOException, InterruptedException;
    }

    Table(String... headings) {
        this.headings = List.of(headings);
        line(this.headings);
        line(Collections.nCopies(headings.length, "---"));
    }

    /** Whole numbers are shown with separators, and others to one decimal place. */
    void add(Object... cells) {
        var row = new ArrayList<String>();
        for (Object cell : cells) {
            String form = cell instanceof Double ? "%,.1f" : cell instanceof Number ? "%,d" : "%s";
            row.add(String.format(Locale.ROOT, form, cell));
        }
        row.addAll(Collections.nCopies(headings.size() - row.size(), "-"));
        System.err.println(String.join(" | ", row));
        line(row);
    }

    /** An engine's failure becomes its row, so that the other engines still run. */
    void attempt(Object name, Rows rows) throws IOException, InterruptedException {
        try {
            rows.add();
        } catch (EngineFailure e) {
            passed = false;
            add(name, "INVALID: " + e.getMessage());
        }
    }

    /** As {@link #attempt}, for rows that can show a failure of their own. */
    void check(Object name, Check check) throws IOException, InterruptedException {
        attempt(name, () -> {
            if (!check.passes()) {
                passed = false;
            }
        });
    }

    @Override
    public String table() {
        return text.toString();
    }

    @Override
    public boolean passed() {
        return passed;
    }

    private void line(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }
}
