package dev.holdfire.it.adoption;

import static dev.holdfire.it.adoption.Apps.holdfire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.VirtualMachine;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AttachIT {
  private static final String RULE = "mutating=" + Service.Ruled.class.getName() + "#write";
  private static final String UNGUARDED =
      "active=false annotated=5 locked=5 inherited=5 proxy=5 lambda=5 early=5 retried=10 pool=false ruled=5";
  private static final String GUARDED =
      "active=true annotated=1 locked=1 inherited=1 proxy=1 lambda=1 early=5 retried=5 pool=true ruled=1";

  @OnEachJdk
  void loadedClassesAreGuardedAndASecondAttachChangesNothing(Jdk jdk) throws Exception {
    try (RunningService service = new RunningService(jdk)) {
      assertThat(service.report()).isEqualTo(UNGUARDED);
      // Longer than the JVM's own channel could carry.
      String many = "read-only=" + "com.acme.Absent#method,".repeat(100);

      assertThat(holdfire("attach", service.pid(), RULE, many).succeeded().out())
          .contains("Attached", "mode=enforce");
      assertThat(service.report()).isEqualTo(GUARDED);
      assertThat(service.err())
          .contains("Service#locked(java.lang.String) is synchronized", "before the attach")
          .doesNotContain("\tat ", "could not be");

      assertThat(holdfire("attach", service.pid(), "mode=observe").succeeded().out())
          .contains("already running");
      assertThat(service.report()).isEqualTo(GUARDED);
    }
  }

  @Test
  void aBadSettingLeavesTheTargetAsItWasAndAGoodAttachFollows(@TempDir Path folder)
      throws Exception {
    Path own = Files.writeString(folder.resolve("own.properties"), "holdfire.budget=30");
    try (RunningService service = new RunningService(Jdk.current(), "-Dholdfire.config=" + own)) {
      assertThat(refusal(2, service.pid(), "ledger=jdbc:mysql://me:hunter2@db/x"))
          .contains("holdfire.ledger")
          .doesNotContain("hunter2");
      assertThat(refusal(2, service.pid(), "mode=observe", "debug")).contains("key=value");
      assertThat(refusal(2, service.pid(), RULE)).contains("line 1 of " + own, "add a unit");
      assertThat(service.report()).isEqualTo(UNGUARDED);
      assertThat(service.err()).doesNotContainIgnoringCase("holdfire").doesNotContain("\tat ");

      Path good = Files.writeString(folder.resolve("good.properties"), RULE);
      Path relative = Path.of("").toAbsolutePath().relativize(good);
      holdfire("attach", service.pid(), "--config", relative).succeeded();
      assertThat(service.report()).isEqualTo(GUARDED);
    }
  }

  @Test
  void observingAfterAnAttachChangesNothing() throws Exception {
    try (RunningService service = new RunningService(Jdk.current(), "-Xrs")) {
      Jvm.on(Jdk.current())
          .options("-Dholdfire.mode=observe", "-jar", Jvm.AGENT.toString())
          .launch("attach", "" + service.pid(), RULE)
          .succeeded();

      assertThat(service.report()).isEqualTo(UNGUARDED.replace("false", "true"));
      assertThat(service.err()).contains("mode=observe", "would");
    }
  }

  @Test
  void anAgentFromTheStartStaysInCharge() throws Exception {
    try (RunningService service = new RunningService(Jdk.current(), "-javaagent:" + Jvm.AGENT)) {
      assertThat(holdfire("attach", service.pid(), RULE).succeeded().out()).contains("already");

      assertThat(service.report()).contains("annotated=1", "early=1", "ruled=5");
    }
  }

  @Test
  void anotherToolCanLoadTheAgent() throws Exception {
    try (RunningService service = new RunningService(Jdk.current())) {
      VirtualMachine target = VirtualMachine.attach("" + service.pid());
      try {
        assertThatThrownBy(() -> target.loadAgent(Jvm.AGENT.toString(), "mode=strict"))
            .isInstanceOf(AgentInitializationException.class);
        assertThat(service.report()).isEqualTo(UNGUARDED);

        target.loadAgent(Jvm.AGENT.toString(), RULE);
        assertThat(service.report()).isEqualTo(GUARDED);
      } finally {
        target.detach();
      }
    }
  }

  @Test
  void aJvmThatForbidsItSaysWhy() throws Exception {
    try (RunningService service =
        new RunningService(Jdk.current(), "-XX:-EnableDynamicAgentLoading")) {
      assertThat(refusal(1, service.pid())).contains("EnableDynamicAgentLoading");
      assertThat(service.report()).isEqualTo(UNGUARDED);
    }
  }

  @Test
  void aProcessThatIsNoJvmSurvivesTheMistake() throws Exception {
    Process other = new ProcessBuilder("cat").start();
    try {
      assertThat(refusal(1, other.pid())).contains("not a JVM");
      assertThat(other.isAlive()).isTrue();
    } finally {
      other.destroyForcibly().waitFor();
    }
    assertThat(refusal(1, other.pid())).contains("No process has the id " + other.pid());
  }

  private static String refusal(int exitCode, Object... arguments) throws Exception {
    Jvm.Result result = holdfire("attach", arguments);

    assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1);
    return result.err();
  }
}
