package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ScanIT {
  @Test
  void scanListsEachLibraryAsProtected() throws Exception {
    Stream<String> jars =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                jar ->
                    jar.matches(
                        ".*/(spring-|jakarta|amqp|temporal-sdk|jobrunr|sqs|sdk-core|utils|aws-core)[^/]*jar"));
    String[] command =
        Stream.concat(Stream.of("-jar", Jvm.AGENT.toString(), "scan"), jars).toArray(String[]::new);

    String report = Jvm.on(Jdk.current()).launch(command).succeeded().out();

    for (String library :
        List.of(
            "Spring JMS",
            "Spring AMQP",
            "Spring Cloud AWS SQS",
            "Temporal",
            "JobRunr",
            "Spring Batch")) {
      assertThat(report).containsPattern("(?m)^ *protected +framework +" + library + " ");
    }
  }
}
