package dev.holdfire.agent.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.agent.gateway.wire.Lines;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
  private static final ObjectMapper JACKSON = new ObjectMapper();

  @Property(tries = 200, seed = "20", edgeCases = EdgeCasesMode.NONE)
  void everyPartOfAValueIsFoundWhereAParserFindsIt(
      @ForAll("values") Object value, @ForAll boolean isPretty) throws IOException {
    byte[] json =
        (isPretty ? JACKSON.writerWithDefaultPrettyPrinter() : JACKSON.writer())
            .writeValueAsBytes(value);

    assertSameParts(RawJson.parse(json), JACKSON.readTree(json));
  }

  @Provide
  Arbitrary<Object> values() {
    Arbitrary<String> texts =
        Arbitraries.strings().withChars("a\",:{}[]\\ \n\u00e9\u20ac").ofMaxLength(6);
    return Arbitraries.recursive(
        () ->
            Arbitraries.<Object>oneOf(
                texts, Arbitraries.integers(), Arbitraries.doubles(), Arbitraries.of(true, false)),
        inner ->
            Arbitraries.<Object>oneOf(
                inner, inner.list().ofMaxSize(3), Arbitraries.maps(texts, inner).ofMaxSize(3)),
        3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "hello", "{\"a\":1", "{\"a\":1} {}", "{\"a\":}", "[1,]", "{\"a\":\"\\x\"}"})
  void textThatIsNotOneValueIsNoMessage(String text) {
    assertThat(Message.parse(text.getBytes(UTF_8))).isNull();
  }

  @Test
  void aByteOrderMarkABadByteAndADoubledMemberAreReadAsServersReadThem() {
    byte[] bytes =
        "\uFEFF{\"method\":\"ping\",\"id\":\"?\",\"method\":\"tools/call\"}".getBytes(UTF_8);
    bytes[26] = (byte) 0xFF;

    assertThat(Message.parse(bytes).method()).isEqualTo("tools/call");
    assertThat(Message.parse(bytes).id().asText()).isEqualTo("\uFFFD");
    assertThat(Message.parse("[".repeat(1_000_000).getBytes(UTF_8))).isNull();
  }

  @Test
  void aLinePastTheLimitGivesItsIdAndTheNextLineIsRead() throws IOException {
    byte[] filler = new byte[Message.MAX_BYTES];
    Arrays.fill(filler, (byte) 'x');
    List<InputStream> parts =
        List.of(
            streamOf("{\"result\":\""),
            new ByteArrayInputStream(filler),
            streamOf("\",\"id\":7,\"more\":1}\n\nlast"));
    Lines lines = Lines.ofMessages(new SequenceInputStream(Collections.enumeration(parts)));

    assertThatThrownBy(lines::next)
        .isInstanceOfSatisfying(
            Lines.TooLarge.class, large -> assertThat(large.envelope().id()).hasToString("7"));
    assertThat(lines.next()).isEmpty();
    assertThat(lines.next()).asString(UTF_8).isEqualTo("last");
    assertThat(lines.next()).isNull();
  }

  @Test
  void linesOfEventsEndInAnyOfThreeWays() throws IOException {
    Lines lines = Lines.ofEvents(streamOf("a\r\nb\rc\n\r\n"));

    for (String expected : List.of("a", "b", "c", "")) {
      assertThat(lines.next()).asString(UTF_8).isEqualTo(expected);
    }
    assertThat(lines.next()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "GITHUB_PERSONAL_ACCESS_TOKEN,true",
    "api_key,true",
    "PGPASSWORD,true",
    "AWS_PROFILE,true",
    "DATABASE_URL,true",
    "SLACK_TEAM_ID,true",
    "NPM_TOKEN,true",
    "PATH,false",
    "PWD,false",
    "TERM_SESSION_ID,false",
    "SSH_AUTH_SOCK,false",
    "HOSTNAME,false",
    "INVOCATION_ID,false",
    "VSCODE_GIT_IPC_AUTH_TOKEN,false",
    "OTEL_EXPORTER_OTLP_ENDPOINT,false",
    "XAUTHORITY,false"
  })
  void onlyAVariableThatNamesAnAccountMakesAnotherServer(String variable, boolean counts) {
    Function<String, String> name =
        value -> ServerName.ofCommand(List.of("desk"), Path.of("/a"), Map.of(variable, value));

    assertThat(!name.apply("one").equals(name.apply("two"))).isEqualTo(counts);
  }

  private static InputStream streamOf(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private static void assertSameParts(RawJson raw, JsonNode tree) throws IOException {
    assertThat(JACKSON.readTree(raw.toLine())).isEqualTo(tree);
    assertThat(raw.asText()).isEqualTo(tree.textValue());
    assertThat(raw.members().size() + raw.elements().size()).isEqualTo(tree.size());
    for (Map.Entry<String, RawJson> member : raw.members().entrySet()) {
      assertSameParts(member.getValue(), tree.get(member.getKey()));
    }
    for (int i = 0; i < raw.elements().size(); i++) {
      assertSameParts(raw.elements().get(i), tree.get(i));
    }
  }
}
