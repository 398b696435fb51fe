package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sessions with a fixed gap, at one lookup for a record.
 *
 * <p>Time is cut into eras of {@link #ERA_GAPS} gaps, and a key has one entry for each era with open sessions, so an
 * entry stays small however far the watermark lags. A session that runs on into the next era is joined to its other part
 * when it falls due.
 *
 * <p>An entry has one timer, at or before the end of its first session. A record that extends the session leaves the
 * timer alone: it is set again when it fires. Timers are rounded down while their time is far off, so that many keys
 * share a slice. They are never rounded out of their era, so an era is done before the next one fires.
 */
final class SessionWindows implements OperatorPlan {
    /** A key's sessions in one era, oldest first. */
    private static final class Session {
        long start;
        long end;
        Accumulator accumulator;

        /** When the entry's timer fires. Only the first session's counts. */
        long timer;

        @Nullable
        Session next;

        Session(long start, long end, Accumulator accumulator) {
            this.start = start;
            this.end = end;
            this.accumulator = accumulator;
        }
    }

    private static final int ERA_GAPS = 64;
    private static final int TIMER_SLICES_PER_GAP = 64;

    /** A timer may fire all sessions of its era. */
    private static final int TIMERS_AT_ONCE = 256;

    private final Set<Integer> used;
    private final WindowSpec.Sessions spec;
    private final long gapMillis;
    private final long eraMillis;
    private final long grainMillis;
    private final Measures measures;
    private final TableSpec<Object, Session> sessionTable;
    private final TableSpec<Object, Boolean> timerTable;

    SessionWindows(Step step, WindowSpec.Sessions spec, Measures measures, Set<Integer> used) {
        this.used = used;
        this.spec = spec;
        this.measures = measures;
        gapMillis = spec.gapMillis();
        eraMillis = gapMillis * ERA_GAPS;
        grainMillis = Math.max(1, gapMillis / TIMER_SLICES_PER_GAP);
        Codec<Object> keys = StepCodecs.keys(step.inputs().get(0));
        sessionTable = new TableSpec<>("sessions", keys, sessionCodec(measures.codec()));
        timerTable = Agenda.timers("timers", keys);
    }

    @Override
    public String signature() {
        return Signatures.of(spec);
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(sessionTable, timerTable);
    }

    /** A session fires when the watermark reaches its end, but its row has the time just before that. */
    @Override
    public long trailMillis() {
        return 1;
    }

    @Override
    public @Nullable Combiner combiner(Combiner.Target target) {
        return PreAggregator.of(measures, this::paneOf, target);
    }

    @Override
    public void showKey(Object key, StateView view) {
        List<Session> open = new ArrayList<>();
        view.forKey(sessionTable, (era, stored, first) -> {
            for (Session session = first; session != null; session = session.next) {
                Session last = open.isEmpty() ? null : open.remove(0);
                if (last != null && session.start <= last.end) {
                    measures.merge(last.accumulator, session.accumulator);
                    session.accumulator = last.accumulator;
                    session.start = last.start;
                } else if (last != null) {
                    show(key, last, view);
                }
                open.add(session);
            }
        });
        open.forEach(last -> show(key, last, view));
    }

    private void show(Object key, Session session, StateView view) {
        Span window = new Span(session.start, session.end, false);
        view.add("session").window(session.start, session.end).measures(measures.row(key, window, session.accumulator));
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    /** Records less than a gap apart always share a session. */
    private Pane paneOf(long time) {
        long start = time - Math.floorMod(time, gapMillis);
        return new Pane(start, start + gapMillis, Pane.AT_EACH_RECORD);
    }

    private static Codec<Session> sessionCodec(Codec<Accumulator> accumulators) {
        return new Enclosing<>(accumulators) {
            @Override
            public void write(Session first, ByteWriter out) {
                out.writeSigned(first.timer);
                for (Session session = first; session != null; session = session.next) {
                    out.writeSigned(session.start - first.timer).writeSigned(session.end - first.timer);
                    inner.write(session.accumulator, out);
                    out.writeBoolean(session.next != null);
                }
            }

            @Override
            Session read(ByteReader in, Function<ByteReader, Accumulator> readInner) {
                long timer = in.readSigned();
                Session first = new Session(timer + in.readSigned(), timer + in.readSigned(), readInner.apply(in));
                first.timer = timer;
                for (Session last = first; in.readBoolean(); last = last.next) {
                    last.next = new Session(timer + in.readSigned(), timer + in.readSigned(), readInner.apply(in));
                }
                return first;
            }
        };
    }

    private final class Instance implements Operator {
        private final StateTable<Object, Session> sessions;
        private final Agenda<Object, Boolean> timers;
        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;
        private final Intake intake = new Intake(measures);
        private final List<Object> dueKeys = new ArrayList<>();
        private final int[] dueHashes = new int[TIMERS_AT_ONCE];
        private int budget;

        Instance(OperatorContext context) {
            sessions = context.state().table(sessionTable);
            timers = new Agenda<>(context.state().table(timerTable));
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (Intake.answers(value, stamp)) {
                return;
            }
            if (time <= stamp) {
                Intake.requireRecord(value);
                late.add(value, time, stamp, origin);
                return;
            }
            intake.take(value, time, origin);
            Intake.book(value, step);
            long end = Intake.lastTime(value, time) + gapMillis;
            long era = Math.floorDiv(time, eraMillis);
            Session first = sessions.edit(era, key, hash);
            Session before = null;
            Session session = first;
            while (session != null && session.end < time) {
                before = session;
                session = session.next;
            }
            if (session != null && session.start <= end) {
                extend(session, time, end);
                return;
            }
            Session fresh = new Session(time, end, intake.alone());
            fresh.next = session;
            if (before != null) {
                before.next = fresh;
                return;
            }
            sessions.put(era, key, hash, fresh);
            if (first != null && first.timer <= end) {
                fresh.timer = first.timer;
                return;
            }
            if (first != null) {
                timers.remove(first.timer, key, hash);
            }
            setTimer(era, key, hash, fresh, stamp);
        }

        private void extend(Session session, long start, long end) {
            intake.addTo(session.accumulator);
            session.start = Math.min(session.start, start);
            session.end = Math.max(session.end, end);
            for (Session next = session.next; next != null && next.start <= session.end; next = next.next) {
                measures.merge(session.accumulator, next.accumulator);
                session.end = Math.max(session.end, next.end);
                session.next = next.next;
            }
        }

        /** @param passed a time before the session's end, at or before which the timer must not be set */
        private void setTimer(long era, Object key, int hash, Session first, long passed) {
            long rounded = first.end - (first.end - gapMillis - era * eraMillis) % grainMillis;
            first.timer = rounded > passed ? rounded : first.end;
            timers.put(first.timer, key, hash, true);
        }

        @Override
        public long advance(long watermark) {
            budget = STEP_ENTRIES;
            while (true) {
                long time = timers.firstUpTo(watermark);
                if (time == Agenda.NEVER) {
                    return watermark;
                }
                if (budget <= 0) {
                    return time - 1;
                }
                long era = Math.floorDiv(time - gapMillis, eraMillis);
                timers.drain(time, TIMERS_AT_ONCE, (key, hash, set) -> {
                    dueHashes[dueKeys.size()] = hash;
                    dueKeys.add(key);
                });
                sessions.prefetch(dueHashes, dueKeys.size());
                for (int i = 0; i < dueKeys.size(); i++) {
                    wake(era, dueKeys.get(i), dueHashes[i], watermark);
                }
                dueKeys.clear();
            }
        }

        private void wake(long era, Object key, int hash, long watermark) {
            budget--;
            Session first = requireNonNull(sessions.edit(era, key, hash));
            if (first.end > watermark) {
                setTimer(era, key, hash, first, watermark);
                return;
            }
            Session session = first;
            for (; session != null && session.end <= watermark; session = session.next) {
                budget--;
                if (!runsOn(era, key, hash, session)) {
                    Span window = new Span(session.start, session.end, true);
                    out.accept(measures.row(key, window, session.accumulator), session.end - 1, session.end - 2, null);
                }
            }
            if (session == null) {
                sessions.remove(era, key, hash);
            } else {
                sessions.put(era, key, hash, session);
                setTimer(era, key, hash, session, watermark);
            }
        }

        /** Joins a session that is due to its continuation in the next era, if there is one. */
        private boolean runsOn(long era, Object key, int hash, Session session) {
            Session next = session.end < (era + 1) * eraMillis ? null : sessions.edit(era + 1, key, hash);
            if (next == null || next.start > session.end) {
                return false;
            }
            measures.merge(session.accumulator, next.accumulator);
            next.accumulator = session.accumulator;
            next.start = session.start;
            return true;
        }
    }
}
