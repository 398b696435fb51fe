package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This module's class path is that of a jar without the S3 module. */
class StorageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    checkpoint-dir=s3://bucket/a                                   | dev.millrace:millrace-s3
                    checkpoint-dir=s3a://bucket/a                                  | a directory or s3://BUCKET/PREFIX
                    checkpoint-dir=s3:/bucket/a                                    | a directory or s3://BUCKET/PREFIX
                    checkpoint-dir=ftp://me:hunter2@127.0.0.1/a                    | a directory or s3://BUCKET/PREFIX
                    checkpoint-dir=bucket/a s3-region=eu-west-1                    | does not begin with s3://
                    checkpoint-dir=s3://bucket s3-endpoint=127.0.0.1:1             | --s3-endpoint must be
                    checkpoint-dir=s3://bucket s3-endpoint=http://127.0.0.1:70000  | --s3-endpoint must be
                    checkpoint-dir=s3://bucket s3-endpoint=http://me:hunter2@[::1] | --s3-endpoint must be
                    checkpoint-dir=s3://bucket s3-region=hunter2/                  | --s3-region must be
                    """)
    void aMistakeIsRefusedWithoutQuotingWhatMayBeASecret(String options, String expected) {
        assertThatThrownBy(() -> Storage.checkpoints(values(options)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(expected)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void withCheckpointsOnS3RocksDbMustBeGivenADisk() {
        String options = "checkpoint-dir=s3://bucket state=rocksdb";

        assertThatThrownBy(() -> Storage.work(values(options))).hasMessageContaining("--state-dir");
        assertThat(Storage.work(values(options + " state-dir=disk"))).isEqualTo(Path.of("disk"));
    }

    private static Values values(String options) {
        Values values = new Values();
        Pattern.compile(" ")
                .splitAsStream(options)
                .map(option -> option.split("=", 2))
                .forEach(option -> values.put(option[0], option[1], "--" + option[0]));
        return values;
    }
}
