package dev.holdfire.it.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.OnEachJdk;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The spans of each kind of attempt, as a collector gets them. */
class SpansIT {
  @OnEachJdk
  void eachAttemptIsAnInternalSpanNamedAfterItsTool(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);

    assertThat(told.result().out()).isEqualTo(Told.GUARDED);
    for (String tool : List.of("create_ticket", "lookUp")) {
      assertThat(told.attemptsAt(tool))
          .hasSize(3)
          .allSatisfy(
              attempt -> {
                assertThat(attempt.span().getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_INTERNAL);
                assertThat(attempt.attributes())
                    .containsEntry("gen_ai.operation.name", "execute_tool")
                    .containsEntry("gen_ai.tool.name", tool);
              });
    }
  }

  @OnEachJdk
  void attemptsShowTheirNumberKindDecisionAndOutcome(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);

    assertThat(summaries(told, "create_ticket"))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("1 mutating ran unknown"),
            second -> assertThat(second).startsWith("2 mutating refused"),
            third -> assertThat(third).startsWith("3 mutating refused"));
    assertThat(summaries(told, "lookUp"))
        .containsExactly("1 read_only ran null", "2 read_only ran null", "3 read_only ran null");
    assertThat(summaries(told, "charge"))
        .containsExactly("1 mutating ran applied", "2 mutating replayed applied");
    assertThat(summaries(told, "pay"))
        .containsExactly("1 idempotent ran unknown", "2 idempotent ran applied");
    assertThat(summaries(told, "reserve")).containsExactly("1 mutating ran not_applied");
    assertThat(summaries(told, "onboard")).containsExactly("1 mutating ran partial");
    assertThat(summaries(told, "upload")).containsExactly("1 mutating ran unknown");
    assertThat(told.attemptsAt("pay"))
        .extracting(attempt -> attempt.holdfire("attempt"))
        .containsExactly(1L, 2L);
    assertThat(told.spans()).noneMatch(span -> span.holdfire("would") != null);
  }

  @OnEachJdk
  void laterAttemptsShareTheFirstOnesIdAndLinkToIt(Jdk jdk) throws Exception {
    for (String tool : List.of("create_ticket", "lookUp", "charge", "pay")) {
      List<Exported> attempts = Told.byDefault(jdk).attemptsAt(tool);
      Exported first = attempts.get(0);

      assertThat(UUID.fromString((String) first.id()).version()).isEqualTo(7);
      assertThat(first.span().getLinksList()).isEmpty();
      assertThat(attempts.subList(1, attempts.size()))
          .as(tool)
          .isNotEmpty()
          .allSatisfy(
              later -> {
                assertThat(later.id()).isEqualTo(first.id());
                assertThat(later.span().getLinksList())
                    .extracting(Span.Link::getTraceId, Span.Link::getSpanId)
                    .containsExactly(tuple(first.span().getTraceId(), first.span().getSpanId()));
              });
    }
  }

  @OnEachJdk
  void aFailedAttemptHasAnErrorStatusAndType(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);
    String lost = UncheckedIOException.class.getName();

    assertThat(told.attemptsAt("lookUp"))
        .extracting(
            attempt -> attempt.attributes().get("error.type"),
            attempt -> attempt.span().getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR)
        .containsExactly(tuple(lost, true), tuple(lost, true), tuple(null, false));
    assertThat(told.attemptsAt("create_ticket").get(1).attributes())
        .containsEntry("error.type", RepeatBlockedException.class.getName());
    assertThat(told.attemptsAt("upload").get(0).attributes())
        .containsEntry("error.type", TimeoutException.class.getName());
  }

  @OnEachJdk
  void aRepeatAfterASuccessIsANewInvocationThatNamesTheEarlierOne(Jdk jdk) throws Exception {
    List<Exported> emails = Told.byDefault(jdk).attemptsAt("sendEmail");

    assertThat(emails)
        .extracting(email -> email.holdfire("repeat_of"))
        .containsExactly(null, emails.get(0).id());
    assertThat(emails).extracting(Exported::id).doesNotHaveDuplicates();
  }

  @OnEachJdk
  void nestedToolsAreChildrenOnAnyThreadAndLaterToolsAreNot(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);
    Span parent = told.attemptsAt("onboard").get(0).span();

    assertThat(told.spans())
        .filteredOn(
            span ->
                span.name().startsWith("execute_tool") && !span.span().getParentSpanId().isEmpty())
        .extracting(
            Exported::name,
            child -> child.span().getTraceId(),
            child -> child.span().getParentSpanId())
        .containsExactlyInAnyOrder(
            tuple("execute_tool createAccount", parent.getTraceId(), parent.getSpanId()),
            tuple("execute_tool checkQuota", parent.getTraceId(), parent.getSpanId()));
  }

  @OnEachJdk
  void onlyARetryThatWasStoppedLeavesAStopSpan(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);

    assertThat(told.stops())
        .extracting(stop -> stop.holdfire("retry.source"), Exported::id)
        .containsExactly(
            tuple("spring-retry", told.attemptsAt("viaSpring").get(0).id()),
            tuple("resilience4j", told.attemptsAt("viaResilience4j").get(0).id()));
  }

  @OnEachJdk
  void aCallThroughEitherKindOfProxyIsOneSpan(Jdk jdk) throws Exception {
    assertThat(summaries(Told.byDefault(jdk), "refund"))
        .containsExactly("1 mutating ran applied", "1 mutating ran applied");
  }

  @OnEachJdk
  void noArgumentResultOrErrorTextIsExported(Jdk jdk) throws Exception {
    assertThat(Told.byDefault(jdk).spans())
        .isNotEmpty()
        .allSatisfy(
            exported ->
                assertThat(exported.span().toString())
                    .doesNotContain(Stories.SECRET, "gen_ai.tool.call."));
  }

  private static List<String> summaries(Told told, String tool) {
    return told.attemptsAt(tool).stream()
        .map(
            attempt ->
                Stream.of("attempt", "tool.kind", "decision", "outcome")
                    .map(name -> String.valueOf(attempt.holdfire(name)))
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}
