package dev.millrace.flink.internal.job;

import dev.millrace.operators.plan.Plan;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.ReadSettings;
import java.util.List;
import java.util.UUID;

/** One process's copy of a job's chain. Immutable. */
public record Assembly(UUID id, String name, Plan plan, List<Route> routes, OutputTopics topics, ReadSettings read) {}
