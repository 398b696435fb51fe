package dev.millrace.flink.internal;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Keeps the model tests that take a regime. The others go step by step through the local engine. */
public final class WholeRunsOnly implements PostDiscoveryFilter {
    @Override
    public FilterResult apply(TestDescriptor test) {
        return FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource method)
                || method.getMethodParameterTypes().contains("Regime"));
    }
}
