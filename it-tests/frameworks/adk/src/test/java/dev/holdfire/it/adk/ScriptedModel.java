package dev.holdfire.it.adk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.adk.agents.LlmAgent;
import com.google.adk.events.Event;
import com.google.adk.models.BaseLlm;
import com.google.adk.models.BaseLlmConnection;
import com.google.adk.models.LlmRequest;
import com.google.adk.models.LlmResponse;
import com.google.adk.runner.InMemoryRunner;
import com.google.genai.types.Content;
import com.google.genai.types.FunctionCall;
import com.google.genai.types.Part;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.turns.Script;
import io.reactivex.rxjava3.core.Flowable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link Script} as ADK's model. */
final class ScriptedModel extends BaseLlm {
  private final Script script;

  private ScriptedModel(Script script) {
    super("scripted");
    this.script = script;
  }

  static void run(Script script, List<?> tools, String user, String conversation) {
    assertThat(lastEvent(script, tools, user, conversation).stringifyContent()).isEqualTo("done");
  }

  static Event lastEvent(Script script, List<?> tools, String user, String conversation) {
    InMemoryRunner runner =
        new InMemoryRunner(
            LlmAgent.builder().name("agent").model(new ScriptedModel(script)).tools(tools).build());
    String session = conversation != null ? conversation : Fork.unique();
    var unused =
        runner
            .sessionService()
            .createSession(runner.appName(), user, new HashMap<String, Object>(), session)
            .blockingGet();
    return runner.runAsync(user, session, Content.fromParts(Part.fromText("go"))).blockingLast();
  }

  @Override
  public Flowable<LlmResponse> generateContent(LlmRequest request, boolean stream) {
    // ADK files results by call id, so with equal ids the latest are not the last content.
    List<Part> last =
        request.contents().stream()
            .map(content -> content.parts().orElseThrow())
            .filter(parts -> parts.get(0).functionResponse().isPresent())
            .reduce(List.of(), (earlier, later) -> later);
    List<String> results =
        last.stream()
            .flatMap(part -> part.functionResponse().stream())
            .map(result -> result.response().orElseThrow().toString())
            .toList();
    List<Part> calls = script.respond(results).calls().stream().map(ScriptedModel::part).toList();
    Content content =
        Content.builder()
            .role("model")
            .parts(calls.isEmpty() ? List.of(Part.fromText("done")) : calls)
            .build();
    return Flowable.just(LlmResponse.builder().content(content).build());
  }

  private static Part part(Script.Call call) {
    try {
      Map<String, Object> arguments =
          new ObjectMapper().readValue(call.json(), new TypeReference<>() {});
      return Part.builder()
          .functionCall(FunctionCall.builder().id(call.id()).name(call.tool()).args(arguments))
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public BaseLlmConnection connect(LlmRequest request) {
    throw new UnsupportedOperationException();
  }
}
