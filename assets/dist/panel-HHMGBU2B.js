// Licences: licences-FBCE3EC0.txt
