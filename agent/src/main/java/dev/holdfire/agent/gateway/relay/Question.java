package dev.holdfire.agent.gateway.relay;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.engine.turn.Doubt;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Asks the person at the host whether a write in doubt has happened. In a session that is a request
 * of the gateway's. Without one it is a result, and the answer comes with the call's next round.
 */
final class Question {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final String ELICIT = "elicitation/create";
  private static final String KEY = "holdfire";
  private static final String STATE = "requestState";
  private static final String RESPONSES = "inputResponses";
  private static final String OWN_STATE = "holdfire:";
  private static final String FIELD = "happened";
  private static final int MAX_SHOWN = 500;
  private static final RawJson SCHEMA =
      RawJson.literal(
          """
          {"type":"object","required":["happened"],"properties":{"happened":{"type":"boolean",\
          "title":"It has happened","description":"Yes: it is not run again. No: it is run now."}}}""");

  private final Exchange call;
  private final CompletableFuture<@Nullable Message> withdrawn = new CompletableFuture<>();

  Question(Exchange call) {
    this.call = call;
  }

  /** The request without the gateway's round, which the server knows nothing of. */
  static Message withoutAnswer(Message request) {
    return stateOf(request).startsWith(OWN_STATE)
        ? request.with(
            List.of("params"),
            request.params().without(name -> name.equals(STATE) || name.equals(RESPONSES)))
        : request;
  }

  /** An empty capability stands for forms, from before there were other modes. */
  boolean isPossible() {
    RawJson modes = call.relay.capabilitiesFor(call.request).get("elicitation");
    return modes.isObject() && (modes.get("form").isObject() || !modes.get("url").isObject());
  }

  /** Whether it must be given to the host as a result first. */
  boolean needsRound(Doubt doubt) {
    return call.request.isStateless() && !stateOf(call.request).equals(OWN_STATE + doubt.stamp());
  }

  RawJson asResult(Doubt doubt) {
    RawJson request = RawJson.object("method", RawJson.string(ELICIT)).with("params", form(doubt));
    return RawJson.object(Results.TYPE, RawJson.string("input_required"))
        .with("inputRequests", RawJson.object(KEY, request))
        .with(STATE, RawJson.string(OWN_STATE + doubt.stamp()));
  }

  /** Whether it happened, or null if the person does not say. In a session, it waits for them. */
  @Nullable Boolean ask(Doubt doubt) {
    RawJson response =
        call.request.isStateless() ? call.request.params().get(RESPONSES).get(KEY) : elicit(doubt);
    return "accept".equals(response.get("action").asText())
        ? response.get("content").get(FIELD).asBoolean()
        : null;
  }

  /** The host has given up the call. */
  void withdraw() {
    withdrawn.complete(null);
  }

  private RawJson elicit(Doubt doubt) {
    if (withdrawn.isDone()) {
      return RawJson.ABSENT;
    }
    OwnRequests own = call.relay.own;
    Message request = Message.request(OwnRequests.newId(), ELICIT, form(doubt));
    Message answer =
        Threads.await(
            own.askHost(call.reply, request).applyToEither(withdrawn, first -> first), PATIENCE);
    own.stopAsking(call.reply, request);
    return answer == null ? RawJson.ABSENT : answer.result();
  }

  private RawJson form(Doubt doubt) {
    String text =
        "%s is asked for again. An identical call (invocation %s) ended without a clear result, and may have happened. Please check: did it happen? Its arguments: %s"
            .formatted(
                Log.oneLine(Catalog.nameIn(call.request), MAX_SHOWN),
                doubt.invocation(),
                Log.oneLine(requireNonNullElse(argumentsOf(call.request), "none"), MAX_SHOWN));
    return RawJson.object("message", RawJson.string(text)).with("requestedSchema", SCHEMA);
  }

  private static @Nullable String argumentsOf(Message request) {
    RawJson arguments = request.params().get("arguments");
    return arguments.members().isEmpty() ? null : arguments.toString();
  }

  private static String stateOf(Message request) {
    return requireNonNullElse(request.params().get(STATE).asText(), "");
  }
}
