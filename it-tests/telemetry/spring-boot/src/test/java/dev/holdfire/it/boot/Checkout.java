package dev.holdfire.it.boot;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** A Spring Boot service that charges orders at a bank. It runs until its standard input ends. */
@SpringBootConfiguration
@EnableAutoConfiguration
@RestController
public class Checkout {
  /** Keeps the service on loopback, and Spring Boot from exporting to its default addresses. */
  static final String ADDRESS = "server.address=127.0.0.1";

  static final String NO_EXPORT = "management.otlp.metrics.export.enabled=false";

  static {
    // As a static logger does, this starts SLF4J before Spring Boot has configured it.
    LoggerFactory.getLogger(Checkout.class);
  }

  private final RestClient bank;

  Checkout(@Value("${bank}") String url) {
    this.bank = RestClient.create(url);
  }

  public static void main(String[] given) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(given));
    arguments.addAll(List.of("--" + ADDRESS, "--" + NO_EXPORT, "--spring.main.banner-mode=off"));
    SpringApplication.run(Checkout.class, arguments.toArray(String[]::new));
    System.in.readAllBytes();
    System.exit(0);
  }

  @PostMapping("/{tenant}/orders/{order}")
  String checkOut(@PathVariable("tenant") String tenant, @PathVariable("order") String order) {
    try (Holdfire.Scope unused = Holdfire.scope(tenant);
        MDC.MDCCloseable unusedToo = MDC.putCloseable("order", order)) {
      charge(order);
      return "charged";
    } catch (RepeatBlockedException held) {
      return "held";
    } catch (RestClientException lost) {
      return "failed";
    }
  }

  @Mutating
  void charge(String order) {
    bank.post().body(order).retrieve().toBodilessEntity();
  }
}
