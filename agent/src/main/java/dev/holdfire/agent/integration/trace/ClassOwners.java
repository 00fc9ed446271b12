package dev.holdfire.agent.integration.trace;

import static dev.holdfire.agent.integration.trace.Owner.APPLICATION;
import static dev.holdfire.agent.integration.trace.Owner.CALLER;
import static dev.holdfire.agent.integration.trace.Owner.HOUSEKEEPING;
import static dev.holdfire.agent.integration.trace.Owner.PIPELINE;

import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.heap.Classes;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Whose code a class is, by its name and its loader. */
final class ClassOwners extends ClassValue<Owner> {
  static final Owner URL_CONNECTION = Owner.ofClient("httpurlconnection");

  private static final String AGENT = "dev.holdfire.agent.";

  /** By the beginning of a class's name. The longest one counts. */
  private static final TreeMap<String, Owner> BY_PREFIX = new TreeMap<>();

  /** Parts of a client's library that send what no request of this call stands for. */
  private static final Pattern NO_REQUEST =
      Pattern.compile(
          "(?i:websocket)|Server(Call|Stream|Impl)|HttpServer|HttpAsyncService|StreamObserverAdapter");

  static {
    add(
        CALLER,
        "io.netty. okio. kotlin. com.lmax.disruptor. org.conscrypt. org.bouncycastle.",
        "io.grpc.Context reactor.netty. reactor.core.scheduler.",
        "io.reactivex.rxjava3.internal.schedulers. io.reactivex.rxjava3.core.Scheduler",
        "io.smallrye.mutiny.infrastructure. io.vertx.core.",
        "org.eclipse.jetty.io. org.eclipse.jetty.util. org.eclipse.jetty.http2.",
        AGENT + "engine.frame. " + AGENT + "integration.");
    add(
        PIPELINE,
        "reactor.core.publisher. io.reactivex.rxjava3.internal.operators.",
        "io.smallrye.mutiny.operators.");
    add(
        HOUSEKEEPING,
        "java.util.logging. ch.qos.logback. org.apache.logging.log4j. org.apache.log4j.",
        "org.jboss.logmanager. org.apache.juli. org.tinylog. net.logstash.logback.",
        "io.opentelemetry.sdk. io.opentelemetry.exporter. io.micrometer.statsd. zipkin2.reporter.",
        "com.timgroup.statsd. datadog.trace.common.writer. jdk.jfr.");
    add(HOUSEKEEPING, "io.vertx.core.impl.VertxBuilder io.vertx.core.impl.VertxBootstrap");
    // An event loop's own work. What it sends was seen when it was handed over.
    add(HOUSEKEEPING, "io.netty.util.internal.ThreadExecutorMap");
    add(Owner.ofClient("jdk-httpclient"), "jdk.internal.net.http.");
    add(URL_CONNECTION, "sun.net.www.http. sun.net.www.protocol.http. sun.net.www.protocol.https.");
    add(Owner.ofClient("okhttp"), "okhttp3.");
    add(Owner.ofClient("apache-httpclient"), "org.apache.http. org.apache.hc.");
    add(
        Owner.ofClient("reactor-netty"),
        "reactor.netty.http.client. reactor.netty.resources. reactor.netty.transport.",
        "reactor.netty.internal. reactor.netty.channel.FluxReceive reactor.pool.");
    add(
        Owner.ofClient("vertx"),
        "io.vertx.core.http.impl.HttpClient io.vertx.core.impl.future. io.vertx.ext.web.client.");
    add(
        Owner.ofClient("jetty-client"),
        "org.eclipse.jetty.client. org.eclipse.jetty.http2.client.");
    add(Owner.ofClient("aws-sdk"), "software.amazon.awssdk.");
    add(Owner.ofClient("grpc"), "io.grpc.");
    add(Owner.ofClient("lettuce"), "io.lettuce.");
    add(
        Owner.ofClient(Steps.ANY_CLIENT),
        "com.google.api.client.http.",
        "org.springframework.http.client. feign. com.openai. dev.langchain4j.http.client.",
        AGENT + "integration.client.");
  }

  @Override
  protected Owner computeValue(Class<?> type) {
    String name = type.getName();
    Owner listed = byPrefix(name);
    if (isAgents(type) && !name.startsWith(AGENT)) {
      // A library that the agent bundles works for the agent.
      return HOUSEKEEPING;
    }
    if (listed.kind() == Owner.Kind.CLIENT) {
      return NO_REQUEST.matcher(name).find() ? APPLICATION : listed;
    }
    if (listed.kind() != Owner.Kind.APPLICATION) {
      return listed;
    }
    if (isAgents(type) || ClassLoader.class.isAssignableFrom(type)) {
      return HOUSEKEEPING;
    }
    return Classes.isJdk(type) ? CALLER : APPLICATION;
  }

  static Owner byPrefix(String name) {
    for (Map.Entry<String, Owner> entry :
        BY_PREFIX.headMap(name, true).descendingMap().entrySet()) {
      if (name.startsWith(entry.getKey())) {
        return entry.getValue();
      }
    }
    return APPLICATION;
  }

  /** Advice that sees a library has a loader of its own. */
  static boolean isAgents(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    ClassLoader agent = ClassOwners.class.getClassLoader();
    return loader == agent || (loader != null && loader.getClass().getClassLoader() == agent);
  }

  private static void add(Owner owner, String... lines) {
    for (String prefix : String.join(" ", lines).split(" ", -1)) {
      BY_PREFIX.put(prefix, owner);
    }
  }
}
