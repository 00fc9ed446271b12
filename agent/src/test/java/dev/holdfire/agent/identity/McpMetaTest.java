package dev.holdfire.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class McpMetaTest {
  private static Map<Object, Object> counted(Map<String, ?> meta, String... namedKeys) {
    return new McpMeta(meta).counted(List.of(namedKeys));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "progressToken",
        "traceparent",
        "io.modelcontextprotocol/clientInfo",
        "dev.holdfire/key",
        "claudecode/toolUseId",
        "vscode.requestId",
        "vscode.conversationId",
        "x-codex-turn-metadata",
        "_codex_apps",
        "callId",
        "openai/session",
        "agent-tool-call-request-id",
        "com.example/request-id",
        "x-request-id"
      })
  void aHostsKeyDoesNotCount(String key) {
    assertThat(counted(Map.of(key, "1", "userId", "ann"))).containsOnlyKeys("userId");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tenant",
        "com.example/userId",
        "openai/subject",
        "itemId",
        "threadId",
        "requestId"
      })
  void anApplicationsKeyCounts(String key) {
    assertThat(counted(Map.of(key, "1"))).containsOnlyKeys(key);
  }

  @Test
  void bareIdsAreTheHostsOnlyBesideCodexsMark() {
    assertThat(
            counted(
                Map.of(
                    "x-codex-turn-metadata",
                    Map.of(),
                    "itemId",
                    "1",
                    "threadId",
                    "2",
                    "userId",
                    "ann")))
        .containsOnlyKeys("userId");
  }

  @Test
  void namedKeysReplaceTheGuess() {
    Map<String, String> meta = Map.of("vscode.conversationId", "1", "nonce", "2");
    assertThat(counted(meta, "vscode.conversationId", "absent"))
        .containsOnlyKeys("vscode.conversationId");
    assertThat(counted(meta, "none")).isEmpty();
  }
}
