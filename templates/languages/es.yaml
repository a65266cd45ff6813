locale: en_US
