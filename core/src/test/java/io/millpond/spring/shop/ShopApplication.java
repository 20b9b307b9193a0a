package io.millpond.spring.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An ordinary application, which knows nothing of Millpond. */
@SpringBootApplication
public class ShopApplication {}
