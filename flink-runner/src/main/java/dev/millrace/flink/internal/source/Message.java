package dev.millrace.flink.internal.source;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A {@link Board} on its way. A reader sends its own progress, with the partitions that it has newly found as the
 * unassigned ones. The coordinator sends all progress, once when a reader begins and then in answer to each report.
 */
final class Message implements SourceEvent {
    private static final long serialVersionUID = 1;

    private final byte[] bytes;

    Message(Board board) {
        ByteWriter out = new ByteWriter();
        board.writeTo(out);
        bytes = out.toByteArray();
    }

    Board board() {
        return Board.readFrom(new ByteReader(bytes));
    }
}
