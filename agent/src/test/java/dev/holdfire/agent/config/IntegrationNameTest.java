package dev.holdfire.agent.config;

import static dev.holdfire.agent.config.IntegrationName.FEIGN;
import static dev.holdfire.agent.config.IntegrationName.OKHTTP;
import static dev.holdfire.agent.config.IntegrationName.REACTOR_NETTY;
import static dev.holdfire.agent.config.IntegrationName.SPRING_RETRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntegrationNameTest {
  @Test
  void eachPlaceSwitchesOffAndTheFirstWins(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("holdfire.properties"),
            "holdfire.integration.feign=OFF\nholdfire.integration.grpc=off");
    Properties system = new Properties();
    system.setProperty("holdfire.integration.spring-retry", "off");

    Settings settings =
        Settings.read(
            "integration.okhttp=off,integration.grpc=on,config=" + file,
            system,
            Map.of("HOLDFIRE_INTEGRATION_REACTOR_NETTY", "off"));

    assertThat(settings.switchedOff()).containsExactly(FEIGN, OKHTTP, REACTOR_NETTY, SPRING_RETRY);
  }

  @Test
  void anUnknownNameOrValueIsAnErrorThatSaysWhatToWrite() {
    assertThatThrownBy(() -> read("integration.okhtp=off", Map.of()))
        .hasMessageContainingAll("Did you mean holdfire.integration.okhttp?", "reactor-netty, ");
    assertThatThrownBy(() -> read("", Map.of("HOLDFIRE_INTEGRATION_FAIGN", "off")))
        .hasMessageContainingAll("HOLDFIRE_INTEGRATION_FAIGN", "holdfire.integration.feign?");
    assertThatThrownBy(() -> read("integration.okhttp=false", Map.of()))
        .hasMessageContaining("use on or off");
  }

  @Test
  void aVariableThatKubernetesSetsForAServiceIsNoSwitch() {
    assertThat(read("", Map.of("HOLDFIRE_INTEGRATION_PORT", "tcp://10.0.0.1:80")).switchedOff())
        .isEmpty();
  }

  @Test
  void theManualListsEveryName() throws IOException {
    assertThat(Files.readString(Path.of("../docs/libraries.md")))
        .contains(Arrays.stream(IntegrationName.values()).map(name -> "`" + name + "`").toList());
  }

  private static Settings read(String arguments, Map<String, String> environment) {
    return Settings.read(arguments, new Properties(), environment);
  }
}
