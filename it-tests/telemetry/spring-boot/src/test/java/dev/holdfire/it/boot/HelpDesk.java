package dev.holdfire.it.boot;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/**
 * A Spring Boot application that serves one request, and prints what its meter registry counted.
 */
@EnableAutoConfiguration
public class HelpDesk {
  private final ObservationRegistry observations;
  private final RestClient tickets;

  HelpDesk(ObservationRegistry observations) {
    this.observations = observations;
    this.tickets =
        RestClient.builder()
            .baseUrl(System.getProperty("tickets"))
            .observationRegistry(observations)
            .build();
  }

  public static void main(String[] arguments) {
    try (ConfigurableApplicationContext context =
        SpringApplication.run(HelpDesk.class, arguments)) {
      HelpDesk desk = context.getBean(HelpDesk.class);
      Observation.createNotStarted("request", desk.observations).observe(desk::serve);

      MeterRegistry meters = context.getBean(MeterRegistry.class);
      meters
          .find("holdfire.attempts")
          .functionCounters()
          .forEach(
              counter ->
                  System.out.println(
                      counter.getId().getTag("gen_ai.tool.name")
                          + " "
                          + counter.getId().getTag("holdfire.decision")
                          + "="
                          + (long) counter.count()));
      System.out.println(
          "in doubt=" + (long) meters.get("holdfire.ledger.in_doubt").gauge().value());
    }
  }

  @ReadOnly
  String lookUp() {
    return tickets.get().retrieve().body(String.class);
  }

  @Tool(description = "Opens a ticket")
  @Mutating
  public String createTicket(String subject) {
    return tickets.post().body(subject).retrieve().body(String.class);
  }

  private void serve() {
    lookUp();
    modelAsksForTicket("call_1");
    modelAsksForTicket("call_2");
    Observation.createNotStarted("afterwards", observations).observe(() -> {});
  }

  private void modelAsksForTicket(String callId) {
    AssistantMessage.ToolCall call =
        new AssistantMessage.ToolCall(
            callId, "function", "createTicket", "{\"subject\": \"Fire\"}");
    AssistantMessage message =
        AssistantMessage.builder().content("").toolCalls(List.of(call)).build();
    ToolCallingManager.builder()
        .observationRegistry(observations)
        .build()
        .executeToolCalls(
            new Prompt(
                "Help",
                ToolCallingChatOptions.builder().toolCallbacks(ToolCallbacks.from(this)).build()),
            new ChatResponse(List.of(new Generation(message))));
  }
}
