package dev.holdfire.agent.integration.client.service.aws;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** No hook can reach the retries of this client, so its users are only told. */
public final class AwsCrtIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.AWS_SDK;
  }

  @Override
  public String library() {
    return "AWS CRT-based S3 client";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Unsupported(
            "software.amazon.awssdk.crt.s3.S3Client", "it retries in native code"));
  }
}
