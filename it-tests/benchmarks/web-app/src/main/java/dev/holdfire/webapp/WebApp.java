package dev.holdfire.webapp;

import dev.holdfire.Mutating;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Starts, sends itself one request that reaches a tool, and prints the answer. */
@SpringBootApplication
@RestController
public class WebApp {
  public static void main(String[] arguments) throws IOException {
    String port =
        SpringApplication.run(WebApp.class, "--server.address=127.0.0.1", "--server.port=0")
            .getEnvironment()
            .getProperty("local.server.port");
    try (InputStream answer = URI.create("http://127.0.0.1:" + port).toURL().openStream()) {
      answer.transferTo(System.out);
    }
    System.out.flush();
  }

  @GetMapping("/")
  String request() {
    return createTicket("answered");
  }

  @Mutating
  String createTicket(String title) {
    return title + "\n";
  }
}
