package dev.holdfire.agent.gateway.relay;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.turn.RelayedCall;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and makes the results of {@code tools/call}. */
final class Results {
  static final String TYPE = "resultType";

  private Results() {}

  static boolean isError(RawJson result) {
    return Boolean.TRUE.equals(result.get("isError").asBoolean());
  }

  static boolean asksForInput(RawJson result) {
    return "input_required".equals(result.get(TYPE).asText());
  }

  /** The id of the task that it is only a handle of, in either revision's form. Else null. */
  static @Nullable String taskOf(RawJson result) {
    return ("task".equals(result.get(TYPE).asText()) ? result : result.get("task"))
        .get("taskId")
        .asText();
  }

  static boolean isFinal(RawJson result) {
    return result.isObject() && !asksForInput(result) && taskOf(result) == null;
  }

  /** Its texts, or for want of any its structured content. */
  static String textOf(RawJson result) {
    String text =
        result.get("content").elements().stream()
            .map(content -> content.get("text").asText())
            .filter(Objects::nonNull)
            .collect(Collectors.joining("\n"));
    return text.isEmpty() ? result.get("structuredContent").toString() : text;
  }

  static RawJson error(String text) {
    RawJson content =
        RawJson.object("type", RawJson.string("text")).with("text", RawJson.string(text));
    return RawJson.object("content", RawJson.array(List.of(content))).with("isError", RawJson.TRUE);
  }

  /** In the form of the request's revision, which need not be that in which it was stored. */
  static Message answering(Message request, RawJson result) {
    boolean lacksType = request.isStateless() && !result.get(TYPE).isPresent();
    return Message.result(
        request.id(), lacksType ? result.with(TYPE, RawJson.string("complete")) : result);
  }

  /** Tells the engine how the server has ended the call. Returns whether it was a success. */
  static boolean report(RelayedCall attempt, RawJson result, RawJson error) {
    int code = requireNonNullElse(error.get("code").asInteger(), 0);
    if (code == Message.ANSWER_DROPPED) {
      attempt.lost();
    } else if (!error.isNullOrAbsent()) {
      attempt.failed(code, requireNonNullElse(error.get("message").asText(), ""));
    } else if (asksForInput(result)) {
      attempt.askedForInput();
    } else if (isError(result)) {
      attempt.returnedError(textOf(result), result.get("_meta").get(Wire.META_REFUSAL).asText());
    } else {
      attempt.succeeded(result::toString);
      return true;
    }
    return false;
  }
}
