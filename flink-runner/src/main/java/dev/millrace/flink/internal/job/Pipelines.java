package dev.millrace.flink.internal.job;

import dev.millrace.api.Pipeline;
import java.io.Serializable;
import java.util.List;

/** Builds a jar's pipelines, in any process. */
public interface Pipelines extends Serializable {
    List<Pipeline> build();
}
