package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import software.amazon.awssdk.services.bedrockagentruntime.BedrockAgentRuntimeClient;

class BedrockSessionsIT {
  @ForkedTest(bothWays = true)
  void inferenceThatAddsToAStoredSessionIsAWrite() throws Exception {
    try (AwsPeer aws = new AwsPeer()) {
      BedrockAgentRuntimeClient bedrock = aws.client(BedrockAgentRuntimeClient.builder());

      aws.server.always(Reply.status(500));
      failedWrite(() -> bedrock.retrieveAndGenerate(request -> request.sessionId("session")));
      assertThat(aws.takeCount()).isEqualTo(onceInsteadOf(3));

      aws.server.always(Reply.status(500));
      failedWrite(() -> bedrock.retrieveAndGenerate(request -> request.sessionId(null)));
      assertThat(aws.takeCount()).isEqualTo(3);
    }
  }
}
