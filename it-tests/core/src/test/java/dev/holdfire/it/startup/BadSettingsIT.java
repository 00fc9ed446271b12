package dev.holdfire.it.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bad setting ends start-up with one message that gives the key, its place and the fix. */
class BadSettingsIT {
  @TempDir Path folder;

  @OnEachJdk
  void aBadArgumentNamesTheValuesThatWouldDo(Jdk jdk) throws Exception {
    assertThat(refusal(Jvm.on(jdk).withAgent("mode=strict")))
        .contains("mode", "strict", "enforce", "observe")
        .containsIgnoringCase("agent argument");
  }

  @Test
  void anArgumentWithoutAValueShowsTheForm() throws Exception {
    assertThat(refusal(Jvm.on(Jdk.current()).withAgent("observe")))
        .contains("observe", "=")
        .containsIgnoringCase("agent argument");
  }

  @Test
  void aMisspeltSystemPropertyNamesTheRightKey() throws Exception {
    assertThat(refusal(Jvm.on(Jdk.current()).withAgent().options("-Dholdfire.max-atempts=5")))
        .contains("max-atempts", "max-attempts")
        .containsIgnoringCase("system propert");
  }

  @Test
  void aBadVariableShowsWhatADurationLooksLike() throws Exception {
    assertThat(refusal(Jvm.on(Jdk.current()).withAgent().env("HOLDFIRE_BUDGET", "soon")))
        .contains("HOLDFIRE_BUDGET", "soon")
        .containsPattern("\\b\\d+s\\b");
  }

  @Test
  void aBadValueInTheFileNamesTheFile() throws Exception {
    Path file = Files.writeString(folder.resolve("bad.properties"), "holdfire.after-write=again\n");

    assertThat(refusal(Jvm.on(Jdk.current()).withAgent("config=" + file)))
        .contains("after-write", file.toString(), "replay");
  }

  @Test
  void aFileThatCannotBeParsedIsNamed() throws Exception {
    Path file =
        Files.writeString(folder.resolve("bad.properties"), "holdfire.ledger=C:\\users\\me\n");

    assertThat(refusal(Jvm.on(Jdk.current()).withAgent("config=" + file)))
        .contains(file.toString());
  }

  @Test
  void aMissingFileIsNamed() throws Exception {
    Path file = folder.resolve("missing.properties");

    assertThat(refusal(Jvm.on(Jdk.current()).withAgent().options("-Dholdfire.config=" + file)))
        .contains("config", file.toString())
        .containsIgnoringCase("system propert");
  }

  @Test
  void anUnknownLedgerIsNotSilentlyReplacedByMemory() throws Exception {
    assertThat(refusal(Jvm.on(Jdk.current()).withAgent("ledger=paper")))
        .contains("ledger", "memory");
  }

  private static String refusal(Jvm jvm) throws Exception {
    Jvm.Result result = App.run(jvm);

    assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).doesNotContain("FATAL ERROR", "Exception");
    return result.err();
  }
}
