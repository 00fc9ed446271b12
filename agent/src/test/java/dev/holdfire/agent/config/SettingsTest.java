package dev.holdfire.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.agent.CapturedLog;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  @TempDir Path folder;

  @Test
  void theFirstPlaceWins() throws IOException {
    Path file = file("max-attempts=4\nbudget=4s\nwindow=4m\nkey-window=4h", UTF_8);
    Properties system = new Properties();
    system.putAll(Map.of("holdfire.max-attempts", "2", "holdfire.budget", "2s"));
    Map<String, String> environment =
        Map.of(
            "HOLDFIRE_BUDGET", "3s", "HOLDFIRE_WINDOW", "3m", "HOLDFIRE_CONFIG", file.toString());

    assertThat(Settings.read("max-attempts=1", system, environment))
        .isEqualTo(read("max-attempts=1,budget=2s,window=3m,key-window=4h"));
  }

  @Test
  void anArgumentMayHoldAList() {
    Settings settings = read("holdfire.not-applied-on=a.B, c.D$E,MODE=Observe;window=forever");

    assertThat(settings.notAppliedOn()).containsExactlyInAnyOrder("a.B", "c.D$E");
    assertThat(settings.mode()).isEqualTo(Settings.Mode.OBSERVE);
    assertThat(settings.window()).isEqualTo(Durations.FOREVER);
  }

  @ParameterizedTest
  @CsvSource({"500ms,PT0.5S", "1.5 S,PT1.5S", "10m,PT10M", "24h,PT24H", "7d,P7D", "pt2m,PT2M"})
  void durationsHaveUnits(String text, Duration expected) {
    assertThat(read("budget=" + text).budget()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "budget=30 | holdfire.budget in the agent arguments: add a unit (ms, s, m, h or d)",
        "budget=0s | above zero",
        "budget=-PT1S | between 0 and",
        "budget=999999999999999d | between 0 and",
        "window=soon | or use forever",
        "max-attempts=0 | a whole number from 1",
        "max-attempts=99999999999 | a whole number from 1",
        "mode=on | use enforce or observe or off",
        "capture-content=yes | use true or false",
        "not-applied-on=ConnectException | full class names",
        "ledger=redis:file | use memory",
        "max-atempts=2 | Did you mean holdfire.max-attempts?",
        "observe | write key=value",
        "config=no-such-file | no-such-file",
      })
  void aBadSettingNamesItsFix(String arguments, String fix) {
    assertThatThrownBy(() -> read(arguments))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(fix);
  }

  @Test
  void aBadValueIsRefusedEvenWhereAnotherPlaceWins() {
    assertThatThrownBy(
            () -> Settings.read("budget=1s", new Properties(), Map.of("HOLDFIRE_BUDGET", "x")))
        .hasMessageContaining("the environment variable HOLDFIRE_BUDGET");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ledger=jdbc:mysql://me:hunter2@db/x",
        "ledger=jdbc:mysql:x?password=hunter2",
        "ledger=me:hunter2@db/x",
        "ledger=host=db password=hunter2",
        "ledger.password=hunter2",
        "jdbc:postgresql://me:hunter2@db/x",
        "jdbc:postgresql://db/x?password=hunter2",
        "ledger=jdbc:postgresql://db/x?password=a,hunter2=b"
      })
  void aPasswordIsNotShown(String arguments) {
    assertThatThrownBy(() -> read(arguments)).hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "//db:5432/x?user=me&password=a@hunter2 | //db:5432/x",
        "//me:hunter2@db,[::1]:5433/x | //db,[::1]:5433/x",
        "x?password=hunter2 | x",
        "//me:hunter2?@db/x | ...",
        "//me:hunter2/a@db/x | ..."
      })
  void aLedgerIsShownWithoutItsPassword(String url, String shown) {
    assertThat(LedgerLocation.parse("jdbc:postgresql:" + url))
        .hasToString("jdbc:postgresql:" + shown);
  }

  @Test
  void anUnknownVariableOnlyWarns() {
    Map<String, String> environment = Map.of("HOLDFIRE_MAX_ATEMPTS", "9", "HOLDFIRE_MODE", "");

    assertThat(Settings.read("", new Properties(), environment)).isEqualTo(read(""));
    assertThat(log.text()).contains("HOLDFIRE_MAX_ATEMPTS. Did you mean HOLDFIRE_MAX_ATTEMPTS?");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true"})
  void aFileIsReadAsPeopleSaveIt(Charset charset, boolean byteOrderMark) throws IOException {
    String text =
        """
        Holdfire.Mode : "Observe"
        # a comment
          holdfire.budget=5s   # another
        holdfire.not-applied-on = a.Défaut, \\
            b.C,
        server.port=8080
        """;
    Path file = file((byteOrderMark ? "\uFEFF" : "") + text.replace("\n", "\r\n"), charset);

    assertThat(read("config=" + file))
        .isEqualTo(read("mode=observe,budget=5s,not-applied-on=a.Défaut,b.C"));
  }

  @Test
  void aBadLineIsNamed() throws IOException {
    Path file = file("holdfire.mode=off\n\nholdfire.budgit=1s", UTF_8);

    assertThatThrownBy(() -> read("config=" + file))
        .hasMessageContaining("holdfire.budgit in line 3 of " + file);
  }

  @Test
  void theManualListsEverySettingWithItsDefault() throws IOException {
    assertThat(manualRows("Reference"))
        .map(cells -> cells[1] + "=" + cells[2])
        .containsExactlyElementsOf(
            Setting.ALL.stream().map(s -> s.key() + "=" + s.defaultText()).toList());
  }

  @Test
  void theManualListsEveryOptionOfATool() throws IOException {
    assertThat(manualRows("Settings for one tool"))
        .map(cells -> cells[1])
        .containsExactlyElementsOf(ToolSetting.OPTIONS.stream().map(Setting::key).toList());
  }

  @Test
  void everyOptionOfTheAnnotationsHasASetting() {
    assertThat(
            Stream.of(Mutating.class, ReadOnly.class)
                .flatMap(a -> Stream.of(a.getDeclaredMethods())))
        .map(option -> option.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
        .isSubsetOf(ToolSetting.OPTIONS.stream().map(Setting::key).toList());
  }

  private static Stream<String[]> manualRows(String heading) throws IOException {
    return Files.readAllLines(Path.of("../docs/settings.md")).stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "))
        .filter(line -> line.startsWith("| `"))
        .map(line -> line.replaceAll("[` ]", "").split("\\|", -1));
  }

  private Path file(String text, Charset charset) throws IOException {
    return Files.writeString(folder.resolve("holdfire.properties"), text, charset);
  }

  private static Settings read(String arguments) {
    return Settings.read(arguments, new Properties(), Map.of());
  }
}
