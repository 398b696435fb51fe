package dev.millrace.operators.process;

import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.Comparator;
import java.util.List;

/**
 * The named timers of one task. The table of timers is the truth, and the agendas only say when to look at it. A timer
 * that is put off, as a timeout is by every record, stays where it is filed and is filed anew when that time comes.
 */
final class Timers {
    /**
     * @param filedMillis where its agenda has it, no later than {@code dueMillis}
     * @param setAtMillis the event time of the call that set it
     * @param overtime how many timers in succession have led to this one since the input ended
     */
    record Timer(boolean byClock, long dueMillis, long filedMillis, long setAtMillis, int overtime) {}

    record Tables(TableSpec<SubKey, Timer> timers, Agenda.Tables<Object> byEvent, Agenda.Tables<Object> byClock) {
        static Tables of(Codec<Object> keys) {
            Codec<Timer> codec = Wrapping.plain(
                    (timer, out) -> out.writeBoolean(timer.byClock)
                            .writeSigned(timer.dueMillis)
                            .writeUnsigned(timer.dueMillis - timer.filedMillis)
                            .writeSigned(timer.setAtMillis)
                            .writeByte(timer.overtime),
                    in -> {
                        boolean byClock = in.readBoolean();
                        long due = in.readSigned();
                        return new Timer(byClock, due, due - in.readUnsigned(), in.readSigned(), in.readByte());
                    });
            return new Tables(
                    new TableSpec<>("timers", SubKey.codec(keys, NAMES), codec),
                    Agenda.Tables.of("timers/event time", keys, NAMES),
                    Agenda.Tables.of("timers/clock", keys, NAMES));
        }

        List<TableSpec<?, ?>> all() {
            return List.of(timers, byEvent.moments(), byEvent.pages(), byClock.moments(), byClock.pages());
        }
    }

    interface Visitor {
        void visit(Object key, int hash, String name, Timer timer);
    }

    private static final KeyCodec<Object> NAMES = StepCodecs.key(String.class);

    private final StateTable<SubKey, Timer> timers;
    private final Agenda<Object> eventAgenda;
    private final Agenda<Object> clockAgenda;

    Timers(TableStore state, Tables tables) {
        Comparator<Object> byName = Comparator.comparing(String.class::cast);
        timers = state.table(tables.timers());
        eventAgenda = new Agenda<>(state, tables.byEvent(), byName);
        clockAgenda = new Agenda<>(state, tables.byClock(), byName);
    }

    /** No timer of that kind is due before this. */
    long first(boolean byClock) {
        return agenda(byClock).first();
    }

    void set(Object key, int hash, String name, boolean byClock, long dueMillis, long setAtMillis, int overtime) {
        SubKey subKey = new SubKey(key, name);
        int subHash = hash(hash, name);
        Timer old = timers.get(0, subKey, subHash);
        long filedMillis = dueMillis;
        if (old != null && old.byClock == byClock && old.filedMillis <= dueMillis) {
            filedMillis = old.filedMillis;
        } else {
            if (old != null) {
                agenda(old.byClock).withdraw(old.filedMillis, key, hash, name);
            }
            agenda(byClock).add(dueMillis, key, hash, name);
        }
        timers.put(0, subKey, subHash, new Timer(byClock, dueMillis, filedMillis, setAtMillis, overtime));
    }

    void cancel(Object key, int hash, String name) {
        SubKey subKey = new SubKey(key, name);
        int subHash = hash(hash, name);
        Timer old = timers.get(0, subKey, subHash);
        if (old != null) {
            timers.remove(0, subKey, subHash);
            agenda(old.byClock).withdraw(old.filedMillis, key, hash, name);
        }
    }

    /** As {@link Agenda#fire}. */
    int fire(boolean byClock, int budget, Visitor visitor) {
        return agenda(byClock).fire(budget, (time, key, hash, item) -> {
            String name = (String) item;
            SubKey subKey = new SubKey(key, name);
            int subHash = hash(hash, name);
            Timer timer = timers.get(0, subKey, subHash);
            if (timer == null || timer.byClock != byClock || timer.filedMillis != time) {
                return;
            }
            long due = timer.dueMillis;
            if (due > time) {
                timers.put(0, subKey, subHash, new Timer(byClock, due, due, timer.setAtMillis, timer.overtime));
                agenda(byClock).add(due, key, hash, name);
            } else {
                timers.remove(0, subKey, subHash);
                visitor.visit(key, hash, name, timer);
            }
        });
    }

    private Agenda<Object> agenda(boolean byClock) {
        return byClock ? clockAgenda : eventAgenda;
    }

    private static int hash(int keyHash, String name) {
        return SubKey.hash(keyHash, NAMES.hash(name));
    }
}
