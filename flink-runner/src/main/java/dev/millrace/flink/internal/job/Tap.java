package dev.millrace.flink.internal.job;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Takes the packets of one tag from a stage, and makes Flink's watermarks of their marks. It is chained to that stage. */
public final class Tap extends AbstractStreamOperator<byte[]> implements OneInputStreamOperator<byte[], byte[]> {
    private static final long serialVersionUID = 1;

    private final int tag;

    public Tap(int tag) {
        this.tag = tag;
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) throws Exception {
        byte[] packet = element.getValue();
        if (Packets.tag(packet) != tag) {
            return;
        }
        if (Packets.isMark(packet)) {
            processWatermark(new Watermark(Packets.content(packet).readLong()));
        } else {
            output.collect(element);
        }
    }
}
