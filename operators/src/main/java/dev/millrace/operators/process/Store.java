package dev.millrace.operators.process;

/** One task's share of one declared state. */
interface Store {
    /** What the call works with. It is asked once in a call. */
    View open(Call call);

    /** The form in which a call holds state. */
    interface View {
        /** Saves what the call has changed in place. */
        void settle();

        boolean isChangedInPlace();
    }
}
