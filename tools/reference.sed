# Turns the headers' plain comments into Doxygen's. The first is about the file.
1s|^// |/// @file\n// |
s|([;,)0-9a-zA-Z"]) +// |\1 ///< |
s#^( *)//( |$)#\1///\2#M
