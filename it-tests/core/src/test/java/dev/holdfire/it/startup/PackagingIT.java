package dev.holdfire.it.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent's jar, as an application and its operator meet it. */
class PackagingIT {
  @OnEachJdk
  void withoutExportTheApplicationNoticesNothing(Jdk jdk) throws Exception {
    assertUnnoticed(Jvm.on(jdk));
  }

  @OnEachJdk
  void withExportTheApplicationNoticesNothing(Jdk jdk) throws Exception {
    try (Collector collector = new Collector()) {
      assertUnnoticed(collector.exporting(jdk));

      assertThat(collector.spans()).hasSize(20);
    }
  }

  @Test
  void listingTheAgentTwiceIsHarmless(@TempDir Path folder) throws Exception {
    Path copy = Files.copy(Jvm.AGENT, folder.resolve("copy.jar"));
    try (Collector collector = new Collector()) {
      Jvm jvm =
          collector.exporting(Jdk.current()).withAgent().withAgent().options("-javaagent:" + copy);

      Jvm.Result result = App.run(jvm).succeeded();

      assertThat(result.out()).isEqualTo(App.GUARDED);
      assertThat(result.err()).doesNotContain("\tat ");
      assertThat(collector.spans()).hasSize(20);
    }
  }

  @OnEachJdk
  void theJarWorksAloneUnderAnyNameInAnyFolder(Jdk jdk, @TempDir Path folder) throws Exception {
    Path home = Files.createDirectory(folder.resolve("my agents +100% #1"));
    Path jar = Files.copy(Jvm.AGENT, home.resolve("retry guard.jar"));
    try (Collector collector = new Collector()) {
      Jvm.Result result =
          App.run(collector.exporting(jdk).options("-javaagent:" + jar)).succeeded();

      assertThat(result.out()).isEqualTo(App.GUARDED);
      assertThat(collector.spans()).as(result.err()).hasSize(20);
    }
  }

  private static void assertUnnoticed(Jvm jvm) throws Exception {
    jvm.withAgent()
        .options("-Djava.util.logging.manager=" + Inspector.TelltaleLogManager.class.getName());

    Jvm.Result result = App.run(jvm, Inspector.class).succeeded();

    assertThat(result.out()).isEqualTo(App.GUARDED);
    assertThat(result.err().lines())
        .as("only the agent's own log")
        .isNotEmpty()
        .allMatch(line -> line.matches("\\S+Z holdfire .*"));
  }
}
