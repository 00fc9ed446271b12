package dev.holdfire.agent.config;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The names by which {@code holdfire.integration.<name>} switches integrations off. They are public
 * and stable, and follow {@code holdfire.retry.source} where a library has one.
 */
public enum IntegrationName {
  APACHE_HTTPCLIENT,
  AWS_SDK,
  CREDENTIALS,
  DUBBO,
  ELASTICSEARCH,
  FAILSAFE,
  FEIGN,
  FUTURE_TIMEOUTS,
  GOOGLE_ADK,
  GRPC,
  HTTPURLCONNECTION,
  JAKARTA_MAIL,
  JDBC,
  JDK_HTTPCLIENT,
  JDK_HTTPSERVER,
  JEDIS,
  JETTY,
  JETTY_CLIENT,
  JOBRUNR,
  KOTLIN_COROUTINES,
  LANGCHAIN4J,
  LANGCHAIN4J_AGENTIC,
  LANGCHAIN4J_MCP,
  LETTUCE,
  MCP,
  MDC,
  MICROMETER,
  MICRONAUT,
  MODEL_INFERENCE,
  MUTINY,
  OKHTTP,
  OPENAI_JAVA,
  OPENTELEMETRY,
  OTHER_TRANSACTIONS,
  REACTOR,
  REACTOR_NETTY,
  RESILIENCE4J,
  RETROFIT,
  RXJAVA,
  SERVERS,
  SLF4J,
  SMALLRYE_FAULT_TOLERANCE,
  SPRING_AI,
  SPRING_AMQP,
  SPRING_BATCH,
  SPRING_CLOUD_AWS_SQS,
  SPRING_FRAMEWORK,
  SPRING_JMS,
  SPRING_KAFKA,
  SPRING_RETRY,
  SPRING_SECURITY,
  SPRING_TASKS,
  SPRING_TRANSACTIONS,
  SPRING_WEB,
  STRIPE,
  TEMPORAL,
  THREADS,
  TOMCAT,
  TRACES,
  VERTX;

  static final String PREFIX = "integration.";
  static final List<Setting<?>> SETTINGS =
      Arrays.stream(values()).<Setting<?>>map(name -> name.setting).toList();

  // A setting never changes.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Setting<String> setting =
      new Setting<>(PREFIX + this, "on", Setting.oneOf("on", "off"));

  /** As users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether a write could leave a trace unseen without it. */
  public boolean isNeededForEvidence() {
    return switch (this) {
      case TRACES, THREADS, REACTOR, RXJAVA, MUTINY, KOTLIN_COROUTINES -> true;
      default -> false;
    };
  }

  /** Ends the sentence "The library is not protected: ". */
  public String offReason() {
    return Assignment.PREFIX + setting.key() + " is off";
  }

  static List<IntegrationName> switchedOff(SettingsReader given) {
    return Arrays.stream(values()).filter(name -> given.get(name.setting).equals("off")).toList();
  }
}
