package dev.holdfire.agent.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.agent.CapturedLog;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "holdfire.mutating=a.B#c,tool:café,\nholdfire.mode=observe",
        "holdfire.mutating = a.B#c, \\\n  tool:café\nholdfire.mode = observe",
        "holdfire.mutating=\\\n a.B#c,\\\n# a.B#d,\\\n tool:café,\\\nholdfire.mode=observe",
        "holdfire.mutating: a.B#c,   # writes\n   tool:café\n\nHOLDFIRE.MODE: 'OBSERVE'",
        "holdfire.mutating=a.B#c\nholdfire.mutating=TOOL:cafe\u0301\nholdfire.mode=\u201cobserve\u201d",
        "holdfire.mutating=\"a.B#c\", \"tool:caf\\u00e9\"\n! a note\nholdfire.mode=observe # why",
        "holdfire.mutating=a.B#c,tool:café,\nlogs: C:\\logs\\\nholdfire.mode=observe",
        "mutating=a.B#c,\ntool:café,\nmode: observe,",
      })
  void aListIsReadHoweverItIsLaidOut(String text) throws IOException {
    Settings settings = read(text);

    assertThat(settings.mode()).isEqualTo(Settings.Mode.OBSERVE);
    assertThat(settings.tools().rules()).hasSize(2).first().hasToString("a.B#c");
    assertThat(settings.ruleForTool("café")).isEqualTo(Rule.Kind.MUTATING);
    assertThat(log.text()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"C:\\users\\new\\table.db", "\\\\server\\share\\ledger.db", "C:\\my data\\#1.db"})
  void aWindowsPathIsKeptAsTypedOrAsJavaStoresIt(String path) throws IOException {
    Properties stored = new Properties();
    stored.setProperty("holdfire.ledger", "sqlite:" + path);
    StringWriter text = new StringWriter();
    stored.store(text, "saved");

    assertThat(read("holdfire.ledger=sqlite:" + path).ledger().address()).isEqualTo(path);
    assertThat(read(text.toString()).ledger().address()).isEqualTo(path);
  }

  @Test
  void quotesKeepAHashFromStartingAComment() throws IOException {
    assertThat(read("ledger=\"sqlite:a #1.db\" # here").ledger().address()).isEqualTo("a #1.db");
  }

  @ParameterizedTest
  @ValueSource(strings = {"crm:Create Ticket", "crm\\:Create\\ Ticket"})
  void aToolsNameMayHoldASpaceOrAColon(String written) throws IOException {
    assertThat(
            read("holdfire.tool." + written + ".mode: off").toolOptions("crm:Create Ticket").mode())
        .isEqualTo(Settings.Mode.OFF);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "holdfier.mode=off",
        "HOLDFIRE_MODE=off",
        "-Dholdfire.mode=off",
        "mode=off",
        "a.B#c"
      })
  void aLineThatLooksMeantForHoldfireIsNotIgnoredInSilence(String line) throws IOException {
    read("holdfire.debug=false\nserver.port=80\n" + line);

    assertThat(log.text()).hasLineCount(1).contains("Ignoring", "line 3");
  }

  @Test
  void anEmptyFileIsNamed() throws IOException {
    read("# nothing yet\n");

    assertThat(log.text()).contains("has no settings");
  }

  @Test
  void aFileOfAnySizeUpToTheLimitIsRead() throws IOException {
    StringBuilder text = new StringBuilder("holdfire.mutating=");
    for (int i = 0; i < 10_000; i++) {
      text.append("com.acme.Tools#create").append(i).append(",\n");
    }

    assertThat(read(text.toString()).tools().rules()).hasSize(10_000);
    assertThatThrownBy(() -> read(text + "a.B#c")).hasMessageContaining("at most 10000 rules");
    assertThatThrownBy(() -> read("mutating=" + "a.".repeat(400_000)))
        .isInstanceOf(SettingsException.class);
    assertThatThrownBy(() -> read("#".repeat(2_000_000))).hasMessageContaining("larger than 1 MB");
  }

  @Test
  void latin1DoesNoHarmInACommentOrInTheApplicationsOwnSetting() throws IOException {
    String text = "# Café\nshop.name=Café\nholdfire.mode=observe # déjà\nholdfire.max-attempts=7";

    assertThat(read(text.getBytes(ISO_8859_1))).isEqualTo(read("mode=observe\nmax-attempts=7"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"holdfire.mutating=tool:café", "holdfire.tool.café.mode=off"})
  void aSettingThatCannotBeDecodedSaysHowToSaveTheFile(String line) {
    assertThatThrownBy(() -> read(("\n" + line).getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 2", "save the file as UTF-8");
  }

  @Test
  void utf16WithoutAByteOrderMarkSaysHowToSaveTheFile() {
    assertThatThrownBy(() -> read("mode=observe".getBytes(UTF_16LE)))
        .hasMessageContaining("save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"holdfire.mode observe", "holdfire.mutating tool:pay", "; mode=off"})
  void aLineOutsideTheSyntaxIsRefusedByItsNumber(String line) {
    assertThatThrownBy(() -> read("\n" + line)).hasMessageContaining("line 2");
  }

  private Settings read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  private Settings read(byte[] content) throws IOException {
    Path file = Files.write(folder.resolve("holdfire.properties"), content);
    return Settings.read("config=" + file, new Properties(), Map.of());
  }
}
