package dev.holdfire.it.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.it.harness.Jdk;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings that change what is exported. */
@Tag("slow")
class ExportSettingsIT {
  @Test
  void captureContentAddsArgumentsAndResultsToSpansButNotToTheLog() throws Exception {
    Told told = Told.with(Jdk.current(), jvm -> jvm.withAgent("capture-content=true"));

    Map<String, Object> email = told.attemptsAt("sendEmail").get(0).attributes();
    assertThat((String) email.get("gen_ai.tool.call.arguments"))
        .contains(Stories.SECRET + " address");
    assertThat((String) email.get("gen_ai.tool.call.result")).contains(Stories.SECRET + " result");
    assertThat(told.attemptsAt("lookUp").get(0).attributes())
        .containsKey("gen_ai.tool.call.arguments")
        .doesNotContainKey("gen_ai.tool.call.result");
    assertThat(told.result().out()).isEqualTo(Told.GUARDED);
    assertThat(told.result().err()).doesNotContain(Stories.SECRET);
  }

  @Test
  void observeModeRunsEverythingAndSaysWhatItWouldHaveDone() throws Exception {
    Told told = Told.with(Jdk.current(), jvm -> jvm.withAgent("mode=observe"));

    assertThat(told.result().out()).isEqualTo("createTicket=3 charge=2 viaSpring=3");
    assertThat(told.attemptsAt("create_ticket"))
        .extracting(attempt -> attempt.holdfire("decision"), attempt -> attempt.holdfire("would"))
        .containsExactly(tuple("ran", null), tuple("ran", "refuse"), tuple("ran", "refuse"));
    assertThat(told.attemptsAt("charge"))
        .extracting(attempt -> attempt.holdfire("would"))
        .containsExactly(null, "replay");
    assertThat(told.stops()).isNotEmpty().allMatch(stop -> "stop".equals(stop.holdfire("would")));
  }

  @Test
  void theServiceNameAndResourceAttributesAreTheStandardOnes() throws Exception {
    Told told =
        Told.with(
            Jdk.current(),
            jvm ->
                jvm.withAgent()
                    .env("OTEL_SERVICE_NAME", "help-desk")
                    .options("-Dotel.resource.attributes=team=support"));

    assertThat(told.spans())
        .isNotEmpty()
        .allSatisfy(
            span ->
                assertThat(span.resource())
                    .containsEntry("service.name", "help-desk")
                    .containsEntry("team", "support"));
  }

  @ParameterizedTest
  @CsvSource({
    "OTEL_TRACES_SAMPLER, always_off",
    "OTEL_TRACES_EXPORTER, none",
    "OTEL_SDK_DISABLED, true"
  })
  void turningSpansOffChangesNoDecision(String variable, String value) throws Exception {
    Told told = Told.with(Jdk.current(), jvm -> jvm.withAgent().env(variable, value));

    assertThat(told.spans()).isEmpty();
    assertThat(told.result().out()).isEqualTo(Told.GUARDED);
  }

  @Test
  void badOpenTelemetrySettingsAreReportedAndTheOthersApply() throws Exception {
    Told told =
        Told.with(
            Jdk.current(),
            jvm ->
                jvm.withAgent()
                    .env("OTEL_TRACES_SAMPLER", "sometimes")
                    .env("OTEL_CONFIG_FILE", "otel.yaml")
                    .env("OTEL_EXPORTER_OTLP_PROTOCOL", "")
                    .env("OTEL_SERVICE_NAME", "help-desk"));

    assertThat(told.result().out()).isEqualTo(Told.GUARDED);
    assertThat(told.result().err())
        .contains("sometimes", "Ignoring OTEL_CONFIG_FILE")
        .doesNotContain("\tat ", "PROTOCOL");
    assertThat(told.spans())
        .isNotEmpty()
        .allMatch(span -> "help-desk".equals(span.resource().get("service.name")));
  }
}
