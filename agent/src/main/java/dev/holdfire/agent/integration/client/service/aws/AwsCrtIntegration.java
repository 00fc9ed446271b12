package dev.holdfire.agent.integration.client.service.aws;

import static net.bytebuddy.matcher.ElementMatchers.none;

import dev.holdfire.agent.weave.Hook;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** This client retries in native code. Its hook never matches, so its users are told. */
public final class AwsCrtIntegration implements Integration {
  @Override
  public String library() {
    return "AWS CRT-based S3 client";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(new Hook.Around("software.amazon.awssdk.crt.s3.S3Client", none(), Object.class));
  }
}
