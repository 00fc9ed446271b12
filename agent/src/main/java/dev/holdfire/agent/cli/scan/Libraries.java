package dev.holdfire.agent.cli.scan;

import static dev.holdfire.agent.cli.scan.Library.Role.CLIENT;
import static dev.holdfire.agent.cli.scan.Library.Role.FRAMEWORK;
import static dev.holdfire.agent.cli.scan.Library.Role.RETRY;

import dev.holdfire.agent.cli.scan.Library.Role;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.weave.Survey;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the libraries that can repeat a call, by trying each integration's hooks on their files.
 */
final class Libraries {
  private static final String UNSUPPORTED = "Holdfire does not support it";

  /** By the package of an integration. The others carry context, and repeat nothing. */
  private static final Map<String, Role> ROLES =
      Map.of(
          "retry",
          RETRY,
          "reactive",
          RETRY,
          "client",
          CLIENT,
          "framework",
          FRAMEWORK,
          "host",
          FRAMEWORK);

  private static final List<Unsupported> WELL_KNOWN =
      List.of(
          new Unsupported("Apache Camel", FRAMEWORK, "org.apache.camel.CamelContext"),
          new Unsupported("Cadence", FRAMEWORK, "com.uber.cadence.common.RetryOptions"),
          new Unsupported("guava-retrying", RETRY, "com.github.rholder.retry.Retryer"),
          new Unsupported("Helidon Fault Tolerance", RETRY, "io.helidon.faulttolerance.Retry"),
          new Unsupported("Retry4j", RETRY, "com.evanlennick.retry4j.CallExecutor"),
          new Unsupported("RxJava 1", RETRY, "rx.Observable"),
          new Unsupported("RxJava 2", RETRY, "io.reactivex.Flowable"),
          new Unsupported(
              "Vert.x Circuit Breaker", RETRY, "io.vertx.circuitbreaker.CircuitBreaker"),
          new Unsupported("Armeria", CLIENT, "com.linecorp.armeria.client.retry.RetryingClient"),
          new Unsupported("AsyncHttpClient", CLIENT, "org.asynchttpclient.AsyncHttpClient"),
          new Unsupported("AWS SDK 1", CLIENT, "com.amazonaws.retry.RetryPolicy"),
          new Unsupported("Azure SDK over AMQP", CLIENT, "com.azure.core.amqp.AmqpRetryPolicy"),
          new Unsupported(
              "Dubbo 2.6", CLIENT, "com.alibaba.dubbo.rpc.cluster.support.FailoverClusterInvoker"),
          new Unsupported("Google Pub/Sub", CLIENT, "com.google.cloud.pubsub.v1.Publisher"),
          new Unsupported("Ktor's CIO engine", CLIENT, "io.ktor.client.engine.cio.CIOEngine"),
          new Unsupported(
              "RocketMQ", CLIENT, "org.apache.rocketmq.client.producer.DefaultMQProducer"),
          new Unsupported(
              "Spring Cloud LoadBalancer's retries",
              CLIENT,
              "org.springframework.cloud.loadbalancer.blocking.retry.BlockingLoadBalancedRetryPolicy"),
          new Unsupported(
              "Commons HttpClient 3", CLIENT, "org.apache.commons.httpclient.HttpClient"),
          new Unsupported(
              "Google Cloud clients", CLIENT, "com.google.api.gax.retrying.RetrySettings"),
          new Unsupported("Redisson", CLIENT, "org.redisson.Redisson"),
          new Unsupported("Ribbon", CLIENT, "com.netflix.client.RetryHandler"));

  private final ClassFiles classes;
  private final Survey survey;
  private final Map<String, Library> byName = new TreeMap<>();

  private record Unsupported(String name, Role role, String telltaleClass) {}

  private Libraries(ClassFiles classes, Survey survey) {
    this.classes = classes;
    this.survey = survey;
  }

  static List<Library> find(ClassFiles classes, Survey survey, List<Integration> integrations) {
    Libraries found = new Libraries(classes, survey);
    integrations.forEach(found::tryHooks);
    for (Unsupported known : WELL_KNOWN) {
      for (ClassFile file : classes.named(known.telltaleClass)) {
        found.add(known.name, known.role, file.origin(), UNSUPPORTED);
      }
    }
    return found.byName.values().stream().sorted(Comparator.comparing(Library::role)).toList();
  }

  private void tryHooks(Integration integration) {
    String below =
        integration
            .getClass()
            .getName()
            .substring(Integrations.class.getPackageName().length() + 1);
    Role role = ROLES.get(below.replaceFirst("\\..*", ""));
    if (role == null || integration.isAuxiliary()) {
      return;
    }
    List<Hook> hooks = integration.hooks();
    if (role == CLIENT && hooks.stream().allMatch(Hook.InJdk.class::isInstance)) {
      add(integration.library(), role, "the JDK", survey.switchedOff(integration));
    }
    for (String type : hooks.stream().map(Hook::type).distinct().toList()) {
      for (ClassFile file : classes.named(type)) {
        Optional<String> obstacle = survey.fit(file.bytes()).get(integration.library());
        if (obstacle != null) {
          add(integration.library(), role, file.origin(), obstacle.orElse(null));
        }
      }
    }
  }

  /** A library is protected only if all of it is. */
  private void add(String name, Role role, String origin, @Nullable String obstacle) {
    byName.merge(
        name,
        new Library(name, role, List.of(origin), obstacle),
        (known, more) ->
            new Library(
                name,
                known.role(),
                Stream.concat(known.origins().stream(), Stream.of(origin)).distinct().toList(),
                known.obstacle() == null ? obstacle : known.obstacle()));
  }
}
