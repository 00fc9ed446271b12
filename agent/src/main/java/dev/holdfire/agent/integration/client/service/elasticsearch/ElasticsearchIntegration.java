package dev.holdfire.agent.integration.client.service.elasticsearch;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * These clients take a request to the next node after a broken connection, a timeout, a 502, a 503
 * or a 504. They have one ancestor, and so the same loop.
 *
 * @param client the name of the client's class
 */
public record ElasticsearchIntegration(String library, String client) implements Integration {
  public static final Integration REST =
      new ElasticsearchIntegration(
          "Elasticsearch REST client", "org.elasticsearch.client.RestClient");
  public static final Integration REST5 =
      new ElasticsearchIntegration(
          "Elasticsearch Rest5 client",
          "co.elastic.clients.transport.rest5_client.low_level.Rest5Client");
  public static final Integration OPENSEARCH =
      new ElasticsearchIntegration("OpenSearch REST client", "org.opensearch.client.RestClient");

  @Override
  public IntegrationName name() {
    return IntegrationName.ELASTICSEARCH;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(client, named("performRequest").and(isPublic()), NodeAdvice.Blocking.class),
        new Hook.Around(
            client, named("performRequestAsync").and(isPublic()), NodeAdvice.Async.class),
        new Hook.AtCall(
            client, named("performRequest"), AFTER, "hasNext", NodeAdvice.class, "goesOn"),
        new Hook.AtCall(
            client + "$1",
            namedOneOf("completed", "failed"),
            AFTER,
            "hasNext",
            NodeAdvice.class,
            "goesOn"),
        new Hook.Around(
            client + "$FailureTrackingResponseListener",
            namedOneOf("onSuccess", "onDefinitiveFailure"),
            NodeAdvice.Done.class));
  }
}
