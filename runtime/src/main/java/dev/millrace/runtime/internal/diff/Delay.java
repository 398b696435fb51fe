package dev.millrace.runtime.internal.diff;

/** Why a row cannot be judged yet. */
enum Delay {
    EARLY("the replay's latest row is an early one, since its window is still open"),
    UNREAD("the live chain has not committed their input. Let it run, and compare again"),
    WATERMARK("a watermark has not passed them, so the side that lacks them may yet write them. More input moves it");

    final String explanation;

    Delay(String explanation) {
        this.explanation = explanation;
    }
}
