package dev.holdfire.webapp;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Starts, sends itself one request that reaches a tool, prints the answer, and goes on serving. */
@SpringBootApplication
@RestController
public class WebApp {
  public static void main(String[] arguments) throws IOException {
    String port =
        SpringApplication.run(WebApp.class, "--server.address=127.0.0.1", "--server.port=0")
            .getEnvironment()
            .getProperty("local.server.port");
    String url = "http://127.0.0.1:" + port;
    try (InputStream answer = URI.create(url).toURL().openStream()) {
      answer.transferTo(System.out);
    }
    System.out.println(" at " + url);
  }

  @GetMapping("/")
  String request() {
    return createTicket("answered");
  }

  @PostMapping("/plain")
  String plain(@RequestHeader("Ticket-Title") String title) {
    return createTicket(title);
  }

  @PostMapping("/keyed")
  String keyed(
      @RequestHeader("Ticket-Key") String key, @RequestHeader("Ticket-Title") String title) {
    return createKeyedTicket(key, title);
  }

  @Mutating
  String createTicket(String title) {
    return title;
  }

  @Mutating
  String createKeyedTicket(@IdempotencyKey String key, String title) {
    return title;
  }
}
