package dev.holdfire.agent.integration.client.service;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.client.service.aws.AwsCrtIntegration;
import dev.holdfire.agent.integration.client.service.aws.AwsIntegration;
import dev.holdfire.agent.integration.client.service.dubbo.DubboIntegration;
import dev.holdfire.agent.integration.client.service.elasticsearch.ElasticsearchIntegration;
import dev.holdfire.agent.integration.client.service.grpc.GrpcIntegration;
import dev.holdfire.agent.integration.client.service.jedis.JedisIntegration;
import dev.holdfire.agent.integration.client.service.lettuce.LettuceIntegration;
import dev.holdfire.agent.integration.client.service.mail.MailIntegration;
import dev.holdfire.agent.integration.client.service.openai.OpenAiIntegration;
import dev.holdfire.agent.integration.client.service.stripe.StripeIntegration;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Service SDKs inside a tool. */
public final class ServiceIntegrations {
  private ServiceIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of(
        new AwsIntegration(),
        new AwsCrtIntegration(),
        new DubboIntegration(),
        ElasticsearchIntegration.REST,
        ElasticsearchIntegration.REST5,
        ElasticsearchIntegration.OPENSEARCH,
        new GrpcIntegration(),
        new JedisIntegration(),
        new LettuceIntegration(),
        new MailIntegration(),
        new OpenAiIntegration(),
        new StripeIntegration());
  }
}
