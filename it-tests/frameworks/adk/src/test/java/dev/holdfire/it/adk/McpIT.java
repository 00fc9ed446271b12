package dev.holdfire.it.adk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.adk.tools.mcp.McpToolset;
import com.google.adk.tools.mcp.StreamableHttpServerParameters;
import dev.holdfire.HoldfireException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.McpCases;
import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.Script;
import java.util.List;

class McpIT extends McpCases {
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    try (McpToolset toolset =
        new McpToolset(StreamableHttpServerParameters.builder().url(server.url()).build())) {
      ScriptedModel.run(script, List.of(toolset), "user", conversation);
    }
  }

  @ForkedTest(bothWays = true)
  void adksOwnRetryDoesNotRepeatAWrite() {
    assertThatThrownBy(() -> turn(Script.of(ask("write", McpDesk.DROPPED))))
        .isNotInstanceOf(HoldfireException.class);
    assertThat(server.calls()).isEqualTo(oneOr(4));
  }
}
