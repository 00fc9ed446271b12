package dev.holdfire.it.quarkus;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Speaks OpenAI's protocol. The second word of a question names the tools that it asks for. */
final class ScriptedModel {
  static final int PATIENCE = 30;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, List<String>> told = new ConcurrentHashMap<>();

  /** The title is added to the question. */
  private record Ask(String tool, String title) {}

  /** The results of the tools in the last turn on this question. */
  List<String> told(String question) {
    return told.get(question);
  }

  Reply answer(Received received) {
    JsonNode request = read(received.body());
    String question = "";
    List<String> results = new ArrayList<>();
    for (JsonNode message : request.get("messages")) {
      if (message.get("role").asText().equals("user")) {
        question = message.get("content").asText();
        results.clear();
      } else if (message.get("role").asText().equals("tool")) {
        results.add(message.get("content").asText());
      }
    }
    told.put(question, results);
    List<Ask> asks = asksFor(question);
    boolean isStream = request.path("stream").asBoolean();
    if (results.size() < asks.size()) {
      return reply(toolCall(asks.get(results.size()), question), "tool_calls", isStream);
    }
    return question.endsWith("fails")
        ? Reply.status(400)
        : reply(Map.of("role", "assistant", "content", "done"), "stop", isStream);
  }

  private static List<Ask> asksFor(String question) {
    return switch (question.substring(question.indexOf(' ') + 1)) {
      case "rewords" -> List.of(new Ask("open_ticket", "lost"), new Ask("open_ticket", "again"));
      case "repeats" -> Collections.nCopies(2, new Ask("comment", "lost"));
      case "loops" -> Collections.nCopies(PATIENCE, new Ask("status", "open"));
      case "fails" -> List.of(new Ask("open_ticket", "one"));
      default -> List.of(new Ask("open_ticket", "one"), new Ask("open_ticket", "two"));
    };
  }

  private static Map<String, ?> toolCall(Ask ask, String question) {
    String arguments = write(Map.of("title", question + " " + ask.title));
    Map<String, ?> function = Map.of("name", ask.tool, "arguments", arguments);
    Map<String, ?> call =
        Map.of("index", 0, "id", Fork.unique(), "type", "function", "function", function);
    return Map.of("role", "assistant", "tool_calls", List.of(call));
  }

  private static Reply reply(Map<String, ?> message, String reason, boolean isStream) {
    Map<String, ?> choice =
        Map.of("index", 0, "finish_reason", reason, isStream ? "delta" : "message", message);
    String json = write(Map.of("id", Fork.unique(), "model", "m", "choices", List.of(choice)));
    return isStream
        ? Reply.OK
            .header("Content-Type", "text/event-stream")
            .body("data: " + json + "\n\ndata: [DONE]\n\n")
        : Reply.OK.header("Content-Type", "application/json").body(json);
  }

  private static JsonNode read(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String write(Object value) {
    return JSON.valueToTree(value).toString();
  }
}
