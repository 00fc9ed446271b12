package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.openai.client.OpenAIClient;
import com.openai.core.JsonValue;
import com.openai.models.responses.ResponseCreateParams;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.ScriptedServer;
import java.util.List;
import java.util.Map;

/** A response is inference, unless it changes something at the provider or beyond. */
class OpenAiResponsesIT {
  @ForkedTest(bothWays = true)
  void aResponseThatChangesStateIsAWrite() {
    assertEachIsSent(
        onceInsteadOf(3),
        List.of(
            Map.of("conversation", "conv_1"),
            Map.of("conversation", Map.of("id", "conv_1")),
            Map.of("background", true),
            tool(Map.of("type", "mcp", "server_label", "shop")),
            tool(Map.of("type", "code_interpreter", "container", "cntr_1"))));
  }

  @ForkedTest(bothWays = true)
  void otherResponsesKeepTheirRetries() {
    assertEachIsSent(
        3,
        List.of(
            Map.of("conversation", JsonValue.from(null)),
            Map.of("background", false, "previous_response_id", "resp_1"),
            Map.of("metadata", Map.of("conversation", "conv_1", "type", "mcp")),
            tool(Map.of("type", "web_search")),
            tool(Map.of("type", "code_interpreter", "container", Map.of("type", "auto")))));
  }

  private static Map<String, ?> tool(Map<String, ?> definition) {
    return Map.of("tools", List.of(definition));
  }

  /** The members are set by name, since the oldest client has no methods for some. */
  private static void assertEachIsSent(int times, List<Map<String, ?>> bodies) {
    try (ScriptedServer server = new ScriptedServer()) {
      OpenAIClient client = OpenAiIT.client(server).build();
      for (Map<String, ?> members : bodies) {
        var request = ResponseCreateParams.builder().model("m").input("hi");
        members.forEach(
            (name, value) -> request.putAdditionalBodyProperty(name, JsonValue.from(value)));
        server.clear();
        server.always(OpenAiIT.status(500));

        failedWrite(() -> client.responses().create(request.build()));
        failedWrite(() -> client.async().responses().create(request.build()).get());

        assertThat(server.count()).as("%s", members).isEqualTo(2 * times);
      }
    }
  }
}
