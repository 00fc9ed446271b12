package dev.holdfire.it.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where settings come from, and which place wins. */
class SettingsSourcesIT {
  @TempDir Path folder;

  @Test
  void agentArgumentsBeatSystemProperties() throws Exception {
    assertThat(output(withSystemProperty().withAgent("max-attempts=7,budget=10m")))
        .isEqualTo("writes=1 reads=7");
  }

  @Test
  void systemPropertiesBeatTheEnvironment() throws Exception {
    assertThat(output(withSystemProperty().withAgent())).isEqualTo("writes=1 reads=6");
  }

  @Test
  void theEnvironmentBeatsTheFile() throws Exception {
    assertThat(output(withVariable().withAgent())).isEqualTo("writes=1 reads=5");
  }

  @Test
  void theFileBeatsTheDefault() throws Exception {
    assertThat(output(withFile().withAgent())).isEqualTo("writes=1 reads=4");
  }

  @Test
  void placesAreMergedKeyByKey() throws Exception {
    Jvm jvm =
        Jvm.on(Jdk.current())
            .withAgent("holdfire.config=" + file())
            .env("HOLDFIRE_NOT_APPLIED_ON", "java.lang.IllegalStateException");

    assertThat(output(jvm)).isEqualTo("writes=4 reads=4");
  }

  @Test
  void everyKeyIsAcceptedAsAnArgument() throws Exception {
    String all =
        "mode=enforce,holdfire.max-attempts=2,budget=PT5M,window=forever,key-window=7d,not-applied-on=java.net.ConnectException,"
            + "after-write=stop,capture-content=false,probe.settle=500ms,ledger=memory,config="
            + file();

    assertThat(output(Jvm.on(Jdk.current()).withAgent(all))).isEqualTo("writes=1 reads=2");
  }

  @Test
  void modeOffGuardsNothing() throws Exception {
    assertThat(output(Jvm.on(Jdk.current()).withAgent().env("HOLDFIRE_MODE", "off")))
        .isEqualTo("writes=10 reads=10");
  }

  @Test
  void anUnknownVariableOnlyWarns() throws Exception {
    // Kubernetes sets such variables for a service that happens to be called holdfire.
    Jvm.Result result =
        App.run(Jvm.on(Jdk.current()).withAgent().env("HOLDFIRE_SERVICE_PORT", "80")).succeeded();

    assertThat(result.out()).isEqualTo(App.GUARDED);
    assertThat(result.err().lines().filter(line -> line.contains("HOLDFIRE_SERVICE_PORT")))
        .singleElement()
        .asString()
        .contains(" WARN ");
  }

  private Path file() throws IOException {
    return Files.writeString(
        folder.resolve("my settings.properties"), "# The cap\nholdfire.max-attempts = 4\n");
  }

  private Jvm withFile() throws IOException {
    return Jvm.on(Jdk.current()).env("HOLDFIRE_CONFIG", file().toString());
  }

  private Jvm withVariable() throws IOException {
    return withFile().env("HOLDFIRE_MAX_ATTEMPTS", "5");
  }

  private Jvm withSystemProperty() throws IOException {
    return withVariable().options("-Dholdfire.max-attempts=6");
  }

  private static String output(Jvm jvm) throws Exception {
    return App.run(jvm).succeeded().out();
  }
}
