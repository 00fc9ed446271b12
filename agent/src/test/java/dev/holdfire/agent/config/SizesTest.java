package dev.holdfire.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
  @ParameterizedTest
  @CsvSource({
    "256MB, 256000000",
    "256m, 256000000",
    "2 GB, 2000000000",
    "1.5Gi, 1610612736",
    "64MiB, 67108864",
    "4000k, 4000000",
    "8000000, 8000000"
  })
  void memoryIsReadInTheUsualSpellings(String text, long bytes) {
    assertThat(read(text).memory()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"64", "0MB", "-1g", "10%", "lots", "999k"})
  void anythingElseSaysWhatToWrite(String text) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("memory", "such as 256MB");
  }

  private static Settings read(String memory) {
    return Settings.read("", new Properties(), Map.of("HOLDFIRE_MEMORY", memory));
  }
}
