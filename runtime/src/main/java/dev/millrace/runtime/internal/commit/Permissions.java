package dev.millrace.runtime.internal.commit;

import static dev.millrace.protocol.log.Acl.Operation.CREATE;
import static dev.millrace.protocol.log.Acl.Operation.DESCRIBE_CONFIGS;
import static dev.millrace.protocol.log.Acl.Operation.READ;
import static dev.millrace.protocol.log.Acl.Operation.WRITE;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Acl;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks for a chain's ACLs ahead of their use. Otherwise a user who lacks one would fence a healthy instance first, and
 * a topic that is seldom written would halt the chain weeks after it started.
 */
public final class Permissions {
    private Permissions() {}

    /** @throws Refusal naming every ACL that the broker says is missing */
    public static void require(Plan plan, String name, Cluster cluster) {
        Set<Acl> wanted = new LinkedHashSet<>();
        for (SourceSpec source : plan.sources()) {
            wanted.add(READ.onTopic(source.topic()));
            String writer = source.writer();
            if (writer != null) {
                wanted.add(READ.onTopic(CommitLog.topic(writer)));
                wanted.add(DESCRIBE_CONFIGS.onTopic(CommitLog.topic(writer)));
            }
        }
        List<String> written = new ArrayList<>(List.of(CommitLog.topic(name), OutputTopics.deadLetterTopic(name)));
        plan.outputs().forEach(topic -> written.add(topic.name()));
        for (String topic : written) {
            List.of(CREATE, DESCRIBE_CONFIGS, READ, WRITE).forEach(operation -> wanted.add(operation.onTopic(topic)));
        }
        wanted.add(WRITE.onTransactionalId(Claim.transactionalId(name)));
        List<Acl> missing = cluster.denied(wanted);
        if (!missing.isEmpty()) {
            throw new Refusal(Acl.lacking(missing));
        }
    }
}
