package dev.holdfire.it.web;

import org.springframework.boot.web.servlet.error.ErrorController;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OwnErrors implements ErrorController {
  @RequestMapping("/error")
  String error() {
    return "own page";
  }
}
