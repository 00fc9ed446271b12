package dev.holdfire.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

/** The settings parser, on generated text. */
class SettingsPropertiesTest {
  @Property(tries = 2_000, seed = "1")
  void anyValueIsTakenOrRefusedInWords(@ForAll("keys") String key, @ForAll("noise") String value) {
    Throwable error =
        catchThrowable(() -> Settings.read(key + "=" + value, new Properties(), Map.of()));

    if (error != null) {
      assertThat(error).isInstanceOf(SettingsException.class).message().isNotBlank();
    }
  }

  @Property(tries = 1_000, seed = "1")
  void noLineHidesTheSettingAfterIt(@ForAll("noise") String line) {
    List<Assignment> read = PropertiesText.parse(line + "\nholdfire.mode=observe", "file");

    assertThat(read.get(read.size() - 1).value()).isEqualTo("observe");
  }

  @Property(tries = 500, seed = "1")
  void whatJavaStoresIsReadBack(@ForAll("paths") String path) throws IOException {
    Properties stored = new Properties();
    stored.setProperty("holdfire.ledger", path);
    StringWriter text = new StringWriter();
    stored.store(text, null);

    assertThat(PropertiesText.parse(text.toString(), "file"))
        .extracting(Assignment::value)
        .containsExactly(path);
  }

  @Property(tries = 200, seed = "1")
  void aDurationReadsTheSameInEachForm(@ForAll @LongRange(max = 1_000_000_000) long seconds) {
    Duration duration = Duration.ofSeconds(seconds);

    assertThat(List.of(seconds + "s", " " + 1_000 * seconds + " MS", duration.toString()))
        .allMatch(text -> Durations.parse(text).equals(duration));
  }

  @Provide
  Arbitrary<String> keys() {
    return Arbitraries.oneOf(
        Arbitraries.of(Setting.ALL).map(Setting::key),
        Arbitraries.of("tool.a.key", "tool.a.dedupe", "tool.a.incidental", "tool.a", "tool."));
  }

  @Provide
  Arbitrary<String> noise() {
    String pieces =
        "a|B|1|99999999999999999999|-|.|,|;|:|=|#|!|*|(|)|[|$|%|?|&|\\|\\u00|/|\"|'| |\t|\n|\0|é|s|d|PT"
            + "|tool:|mdc:|sqlite:|http://|jdbc:postgresql://|password=|forever";
    return Arbitraries.of(pieces.split("\\|"))
        .list()
        .ofMaxSize(8)
        .map(list -> String.join("", list));
  }

  @Provide
  Arbitrary<String> paths() {
    return Arbitraries.strings()
        .withChars("au09\\/:=#! .é")
        .ofMaxLength(12)
        .map(middle -> "sqlite:" + middle + ".db");
  }
}
